import { Store } from '../../base/store.ts';
import type { Input } from '../../terminal/input.ts';
import { type Command, commands, press } from '../kit/commands.ts';
import { withoutMarks } from './attachments.ts';
import { after, before, EMPTY_BUFFER, lineEdge, replace, type TextBuffer, wordEdge } from './buffer.ts';
import { placeInNextRow } from './layout.ts';

const UNDO_DEPTH = 200;

type Place = (buffer: TextBuffer, field: TextField) => number | undefined;
type Step = typeof before;

const character =
  (step: Step): Place =>
  (buffer) =>
    step(buffer, buffer.cursor);
const word =
  (step: Step): Place =>
  (buffer) =>
    wordEdge(buffer, step);
const line =
  (step: Step): Place =>
  (buffer) =>
    lineEdge(buffer, step);
/** At the edge of a line, cutting to that edge takes the line break. */
const lineOrBreak =
  (step: Step): Place =>
  (buffer) =>
    lineEdge(buffer, step) === buffer.cursor ? step(buffer, buffer.cursor) : lineEdge(buffer, step);
const row =
  (direction: 1 | -1): Place =>
  (buffer, { width }) =>
    placeInNextRow(buffer, width, direction);

const going =
  (how: 'moveTo' | 'deleteTo' | 'cutTo') =>
  (keys: string[], help: string, place: Place): Command<TextField> => ({
    keys,
    help,
    when: (field) => place(field.buffer.get(), field) !== undefined,
    run: (field) => field[how](place(field.buffer.get(), field) ?? 0),
  });
const [move, erase, cut] = [going('moveTo'), going('deleteTo'), going('cutTo')];

export const FIELD = commands<TextField>()({
  left: move(['left', 'ctrl+b'], 'Back one character', character(before)),
  right: move(['right', 'ctrl+f'], 'Forward one character', character(after)),
  up: move(['up', 'ctrl+p'], 'Up one line, or back in history', row(-1)),
  down: move(['down', 'ctrl+n'], 'Down one line, or on in history', row(1)),
  wordLeft: move(['alt+left', 'ctrl+left', 'alt+b'], 'Back one word', word(before)),
  wordRight: move(['alt+right', 'ctrl+right', 'alt+f'], 'Forward one word', word(after)),
  lineStart: move(['home', 'ctrl+a'], 'Start of the line', line(before)),
  lineEnd: move(['end', 'ctrl+e'], 'End of the line', line(after)),
  backspace: erase(['backspace', 'shift+backspace', 'ctrl+h'], 'Delete the character before', character(before)),
  delete: erase(['delete', 'ctrl+d'], 'Delete the character after', character(after)),
  killWordLeft: cut(['ctrl+w', 'alt+backspace', 'ctrl+backspace'], 'Cut the word before', word(before)),
  killWordRight: cut(['ctrl+delete', 'alt+d'], 'Cut the word after', word(after)),
  killToStart: cut(['ctrl+u'], 'Cut to the start of the line', lineOrBreak(before)),
  killToEnd: cut(['ctrl+k'], 'Cut to the end of the line', lineOrBreak(after)),
  yank: { keys: ['ctrl+y'], help: 'Put back what was cut', run: (field) => field.insert(field.lastCut) },
  undo: { keys: ['ctrl+_', 'ctrl+-', 'alt+z'], help: 'Undo', run: (field) => field.undo() },
  newline: {
    keys: ['ctrl+j', 'shift+enter', 'alt+enter'],
    help: 'New line',
    hint: 'new line',
    run: (field) => field.insert('\n'),
  },
});

/** An editable text with readline's keys. */
export class TextField {
  readonly buffer = new Store(EMPTY_BUFFER);
  /** How wide it was last drawn, which Up and Down must know. */
  width = Infinity;
  lastCut = '';
  readonly #undo: TextBuffer[] = [];
  /** What this key and the one before it did: a run of typing is undone as one, and a run of cuts is put back as one. */
  #did: { now?: 'type' | 'cut'; before?: 'type' | 'cut' } = {};

  constructor(text = '') {
    this.set(text);
  }

  get text(): string {
    return this.buffer.get().text;
  }

  /** Says whether the input was used. Up and Down are not, at the field's edge. */
  handle(input: Input): boolean {
    const isTyping = input.kind === 'key' && input.text !== undefined;
    this.#did = { before: this.#did.now, now: isTyping && input.text !== ' ' ? 'type' : undefined };
    if (input.text === undefined) return press(this, input, FIELD) !== false;
    this.insert(withoutMarks(input.text), isTyping && this.#did.before === 'type');
    return true;
  }

  insert(text: string, joinsLastEdit = false): void {
    const { cursor } = this.buffer.get();
    this.replace(cursor, cursor, text, joinsLastEdit);
  }

  replace(start: number, end: number, text: string, joinsLastEdit = false): void {
    const buffer = this.buffer.get();
    if (start === end && !text) return;
    if (!joinsLastEdit && this.#undo.push(buffer) > UNDO_DEPTH) this.#undo.shift();
    this.buffer.set(replace(buffer, start, end, text));
  }

  /** Replaces all of the text. Undo brings the old one back. */
  set(text: string): void {
    this.#did = {};
    this.replace(0, this.text.length, text);
  }

  /** Puts text back in front of whatever has been typed since it left. */
  restore(text: string): void {
    this.#did = {};
    this.replace(0, 0, this.text ? `${text}\n` : text);
    this.moveTo(this.text.length);
  }

  undo(): void {
    this.buffer.set(this.#undo.pop() ?? this.buffer.get());
  }

  moveTo(cursor: number): void {
    this.buffer.patch({ cursor });
  }

  /** Gives what it deleted. */
  deleteTo(place: number): string {
    const { text, cursor } = this.buffer.get();
    const [start, end] = [Math.min(cursor, place), Math.max(cursor, place)];
    this.replace(start, end, '');
    return text.slice(start, end);
  }

  cutTo(place: number): void {
    const isBackwards = place < this.buffer.get().cursor;
    const kept = this.#did.before === 'cut' ? this.lastCut : '';
    const text = this.deleteTo(place);
    if (!text && !kept) return;
    this.lastCut = isBackwards ? text + kept : kept + text;
    this.#did.now = 'cut';
  }
}
