import { continueContainers, expandIndent, ITEM } from './containers.ts';
import { FENCE } from './fence.ts';
import type { Line } from './lines.ts';
import { closerOf, MAX_HELD } from './math-spans.ts';
import { readDivider } from './open-table.ts';
import type { OpenDisplay } from './paragraph.ts';
import type { Container } from './piece.ts';

interface HeldLine {
  readonly line: Line;
  readonly before?: HeldLine;
}

/**
 * The lines after an unclosed display opener. They are TeX if the closer comes, whatever they look like.
 * If it does not, they are read again as Markdown.
 */
export class DisplayHold {
  readonly #display: OpenDisplay;
  #last: HeldLine | undefined;
  #text = '';
  #sawCloser = false;

  constructor(display: OpenDisplay) {
    this.#display = display;
  }

  clone(): DisplayHold {
    const copy = new DisplayHold(this.#display);
    copy.#last = this.#last;
    copy.#text = this.#text;
    copy.#sawCloser = this.#sawCloser;
    return copy;
  }

  /** The held lines without their container markers, each after a line feed. */
  get text(): string {
    return this.#text;
  }

  get lines(): Line[] {
    const lines: Line[] = [];
    for (let held = this.#last; held; held = held.before) lines.push(held.line);
    return lines.reverse();
  }

  add(line: Line, containers: readonly Container[]): 'held' | 'closed' | 'abandoned' {
    const resumed = this.#last?.line.cut ?? false;
    this.#last = { line, before: this.#last };
    const { depth, rest } = resumed
      ? { depth: containers.length, rest: line.text }
      : continueContainers(expandIndent(line.text), containers);
    const { mark, length } = this.#display;
    const closes = hasMark(rest, closerOf(mark));
    if (!resumed && this.#endsAt(rest, containers.slice(depth))) return 'abandoned';
    if ((!closes && hasMark(rest, mark)) || length + this.#text.length > MAX_HELD) return 'abandoned';
    this.#text += resumed ? rest : `\n${rest}`;
    this.#sawCloser ||= closes;
    return this.#sawCloser && !line.cut ? 'closed' : 'held';
  }

  /** Whether a line cannot be part of the formula. `left` holds the containers that it does not continue. */
  #endsAt(line: string, left: readonly Container[]): boolean {
    if (line.trim() === '') return !this.#display.isBlock || left.length > 0;
    return (left.length > 0 && ITEM.test(line)) || /^ *#+ /.test(line) || FENCE.test(line) || !!readDivider(line);
  }
}

function hasMark(line: string, mark: string): boolean {
  return line.includes(mark) && line.replace(/\\[\\$]/g, '  ').includes(mark);
}
