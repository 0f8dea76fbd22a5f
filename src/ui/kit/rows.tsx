import { Writable } from 'node:stream';
import { Box, type BoxProps, type DOMElement, measureElement, render } from 'ink';
import { createContext, type ReactNode, useContext } from 'react';
import sliceAnsi from 'slice-ansi';
import type { WindowSize } from '../../terminal/tty.ts';
import { fit, truncate } from '../../terminal/width.ts';

export type Draw = (width: number, height: number) => readonly string[];

const FrameContext = createContext({ size: { columns: 0, rows: 0 }, leaves: new Map<DOMElement, Draw>() });

export const useWindow = (): WindowSize => useContext(FrameContext).size;

/**
 * Bulk text. Ink gives it a rectangle and we fill that, since text in Ink costs about 1 ms a row for each frame. With
 * `rows` it is as tall as they are. With `draw` it takes the room that is left, unless it is given a height.
 */
export function Rows({ rows = [], draw, ...box }: BoxProps & { rows?: readonly string[]; draw?: Draw }) {
  const { leaves } = useContext(FrameContext);
  const register = (node: DOMElement) => {
    leaves.set(node, draw ?? (() => rows));
    return () => void leaves.delete(node);
  };
  const size =
    draw && box.height === undefined ? { flexGrow: 1, flexBasis: 0 } : { height: rows.length, flexShrink: 0 };
  return <Box ref={register} {...size} {...box} />;
}

/** Has Ink lay out a page, and gives each frame as rows for our painter. */
export class Frames {
  readonly #leaves = new Map<DOMElement, Draw>();
  readonly #stdout = new Writable({
    decodeStrings: false,
    write: (frame: string, _encoding, done) => {
      this.#drawn = frame;
      done();
    },
  });
  // `debug` is Ink's mode of writing each frame whole and at once.
  readonly #options = { stdout: this.#stdout, debug: true, interactive: true, patchConsole: false, exitOnCtrlC: false };
  #ink: ReturnType<typeof render> | undefined;
  /** What Ink drew by itself: borders and `Text`. */
  #drawn = '';

  draw(page: ReactNode, size: WindowSize): string[] {
    Object.assign(this.#stdout, size);
    const tree = <FrameContext value={{ size, leaves: this.#leaves }}>{page}</FrameContext>;
    if (this.#ink) this.#ink.rerender(tree);
    else {
      this.#ink = render(tree, this.#options);
      // A fault in a component rejects this, and so ends the process like any other fault.
      void this.#ink.waitUntilExit();
    }
    const lines = this.#drawn.split('\n').map((line) => ({ line, parts: [] as Part[] }));
    for (const [node, draw] of this.#leaves) {
      const { x, y, width, height } = measureElement(node);
      const rows = height > 0 ? draw(width, height).slice(0, height) : [];
      for (const [at, text] of rows.entries()) if (text) lines[y + at]?.parts.push({ x, width, text });
    }
    return lines.map(({ line, parts }) => overlay(line, parts));
  }

  close(): void {
    this.#ink?.unmount();
  }
}

interface Part {
  readonly x: number;
  readonly width: number;
  readonly text: string;
}

/** Puts the leaves' rows, which come from left to right, into a line that Ink drew. */
function overlay(line: string, parts: readonly Part[]): string {
  const end = parts.reduce((_, { x, width }) => x + width, 0);
  const rest = line && (end > 0 ? sliceAnsi(line, end) : line);
  let [row, column] = ['', 0];
  for (const { x, width, text } of parts) {
    row += fit(line && x > column ? sliceAnsi(line, column, x) : '', x - column);
    column = x + width;
    row += rest || column < end ? fit(text, width) : truncate(text, width);
  }
  return row + rest;
}
