import { Store } from '../../base/store.ts';
import type { Input } from '../../terminal/input.ts';
import { type Action, actionFor } from '../keys.ts';
import { withoutMarks } from './attachments.ts';
import { after, before, EMPTY_BUFFER, lineEdge, replace, type TextBuffer, wordEdge } from './buffer.ts';
import { placeInNextRow } from './layout.ts';

const UNDO_DEPTH = 200;

/** An editable text with readline's keys. */
export class TextField {
  readonly buffer = new Store(EMPTY_BUFFER);
  readonly #width: () => number;
  readonly #undo: TextBuffer[] = [];
  #killed = '';
  /** What the last key did: a run of typing is undone as one, and a run of cuts is put back as one. */
  #last: 'type' | 'kill' | undefined;

  /** `width` is how wide the field is drawn, which Up and Down must know. */
  constructor(width: () => number) {
    this.#width = width;
  }

  get text(): string {
    return this.buffer.get().text;
  }

  /** Says whether the input was used. Up and Down are not, at the field's edge. */
  handle(input: Input): boolean {
    const last = this.#last;
    this.#last = undefined;
    if (input.kind === 'paste') return this.insert(withoutMarks(input.text));
    if (input.text !== undefined) {
      if (input.text !== ' ') this.#last = 'type';
      return this.insert(withoutMarks(input.text), last === 'type');
    }
    const action = actionFor('field', input);
    return action !== undefined && this.#run(action, last === 'kill');
  }

  insert(text: string, joinsLastEdit = false): true {
    const { cursor } = this.buffer.get();
    return this.replace(cursor, cursor, text, joinsLastEdit);
  }

  replace(start: number, end: number, text: string, joinsLastEdit = false): true {
    const buffer = this.buffer.get();
    if (start === end && !text) return true;
    if (!joinsLastEdit && this.#undo.push(buffer) > UNDO_DEPTH) this.#undo.shift();
    this.buffer.set(replace(buffer, start, end, text));
    return true;
  }

  /** Replaces all of the text. Undo brings the old one back. */
  set(text: string): void {
    this.#last = undefined;
    this.replace(0, this.text.length, text);
  }

  /** Puts text back in front of whatever has been typed since it left. */
  restore(text: string): void {
    this.#last = undefined;
    this.replace(0, 0, this.text ? `${text}\n` : text);
    this.#move(this.text.length);
  }

  #run(action: Action<'field'>, afterKill: boolean): boolean {
    const buffer = this.buffer.get();
    const { cursor } = buffer;
    // At the edge of a line, cutting to that edge takes the line break.
    const toLineEdge = (step: typeof before) =>
      lineEdge(buffer, step) === cursor ? step(buffer, cursor) : lineEdge(buffer, step);
    switch (action) {
      case 'left':
        return this.#move(before(buffer, cursor));
      case 'right':
        return this.#move(after(buffer, cursor));
      case 'up':
      case 'down':
        return this.#move(placeInNextRow(buffer, this.#width(), action === 'up' ? -1 : 1));
      case 'wordLeft':
        return this.#move(wordEdge(buffer, before));
      case 'wordRight':
        return this.#move(wordEdge(buffer, after));
      case 'lineStart':
        return this.#move(lineEdge(buffer, before));
      case 'lineEnd':
        return this.#move(lineEdge(buffer, after));
      case 'backspace':
        return this.replace(before(buffer, cursor), cursor, '');
      case 'delete':
        return this.replace(cursor, after(buffer, cursor), '');
      case 'killWordLeft':
        return this.#kill(wordEdge(buffer, before), afterKill);
      case 'killWordRight':
        return this.#kill(wordEdge(buffer, after), afterKill);
      case 'killToStart':
        return this.#kill(toLineEdge(before), afterKill);
      case 'killToEnd':
        return this.#kill(toLineEdge(after), afterKill);
      case 'yank':
        return this.insert(this.#killed);
      case 'newline':
        return this.insert('\n');
      case 'undo':
        this.buffer.set(this.#undo.pop() ?? buffer);
        return true;
    }
  }

  #move(cursor: number | undefined): boolean {
    if (cursor !== undefined) this.buffer.patch({ cursor });
    return cursor !== undefined;
  }

  #kill(to: number, afterKill: boolean): true {
    const { text, cursor } = this.buffer.get();
    const [start, end] = [Math.min(cursor, to), Math.max(cursor, to)];
    if (start === end && !afterKill) return true;
    const kept = afterKill ? this.#killed : '';
    this.#killed = to < cursor ? text.slice(start, end) + kept : kept + text.slice(start, end);
    this.#last = 'kill';
    return this.replace(start, end, '');
  }
}
