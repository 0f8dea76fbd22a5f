import { Writable } from 'node:stream';
import { render } from 'ink';
import type { ReactNode } from 'react';
import type { Readable } from '../base/store.ts';
import type { WindowSize } from '../terminal/tty.ts';

/**
 * Runs Ink for its layout alone and hands over each frame as rows. The screen paints them together with rows that were
 * laid out elsewhere, so streamed text costs no Ink frame and a key costs no Markdown. Returns the way to stop.
 */
export function renderFrames(
  page: ReactNode,
  size: Readable<WindowSize>,
  onFrame: (rows: string[]) => void,
): () => void {
  let mounted = true;
  const stdout = new Writable({
    decodeStrings: false,
    write(frame: string, _encoding, done) {
      if (mounted) onFrame(frame.split('\n'));
      done();
    },
  });
  Object.assign(stdout, size.get());
  const unsubscribe = size.subscribe(() => Object.assign(stdout, size.get()).emit('resize'));
  // `debug` is Ink's mode of writing each frame whole and at once.
  const ink = render(page, { stdout, debug: true, interactive: true, patchConsole: false, exitOnCtrlC: false });
  // A fault in a component rejects this, and so ends the process like any other fault.
  void ink.waitUntilExit();
  return () => {
    mounted = false;
    unsubscribe();
    ink.unmount();
  };
}
