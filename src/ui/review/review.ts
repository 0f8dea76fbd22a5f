// The state of the review page, and what its commands do.
import { randomUUID } from 'node:crypto';
import { count } from '../../base/text.ts';
import type { Host } from '../../bridge/host.ts';
import { TextField } from '../field/text-field.ts';
import { Help } from '../kit/help.tsx';
import { Notices } from '../kit/notices.ts';
import { indexOrFirst, nearestIndex, stepped } from '../kit/scroll.ts';
import { FileView, quoted } from './file-view.ts';
import { type Changes, type Comment, isComment, messageFor, type Note, Notes } from './notes.ts';

export type ReviewExit = 'back' | 'land' | 'chat';

const QUOTED_LINES = 40;

export class Review {
  readonly notices = new Notices();
  readonly help = new Help();
  readonly notes: Notes;
  changes: Changes;
  seen: Set<string>;
  turn: number | undefined;
  fileIndex = 0;
  view: FileView | undefined;
  /** The cursor in the list of notes, while that is shown. */
  noteIndex: number | undefined;
  /** The field that has the keys: for a comment, or else for a search. */
  entry: { readonly field: TextField; readonly comment?: Comment } | undefined;
  query = '';
  prefersUnified = false;
  /** The height of the diff, as it was last drawn. */
  height = 1;
  leave: (exit: ReviewExit) => void = () => {};
  readonly #host: Host;
  readonly #threadId: string;

  constructor(host: Host, threadId: string, changes: Changes) {
    this.#host = host;
    this.#threadId = threadId;
    this.changes = changes;
    this.seen = new Set(changes.seen);
    this.notes = new Notes(host, threadId);
    this.notes.load(changes);
    this.fileIndex = indexOrFirst(changes.files, ({ path }) => !this.seen.has(path));
  }

  get file() {
    return this.changes.files[this.fileIndex];
  }

  /** The note at the cursor: in the list, or under the line. */
  get note(): Note | undefined {
    const { view, notes, noteIndex } = this;
    if (noteIndex !== undefined) return notes.all[noteIndex];
    return notes.all.findLast((note) => note.path === view?.path && Math.max(0, view.entryOf(note)) === view.cursor);
  }

  async showFile(index: number): Promise<void> {
    const { comparison, files } = this.changes;
    this.fileIndex = nearestIndex(index, files.length);
    const { file } = this;
    try {
      this.view =
        file && comparison && new FileView(file.path, await this.#host.call('readHunks', { comparison, file }));
    } catch (error) {
      this.view = undefined;
      throw error;
    }
  }

  /** Reads the files again, and keeps the place. */
  async load(turn: number | undefined): Promise<void> {
    const { view } = this;
    const line = view?.entries[view.cursor]?.lines.at(-1)?.after;
    await this.notes.writes.settled;
    this.changes = await this.#host.call('readChanges', { threadId: this.#threadId, turn });
    this.turn = turn;
    this.seen = new Set(this.changes.seen);
    this.notes.load(this.changes);
    const index = this.changes.files.findIndex(({ path }) => path === view?.path);
    await this.showFile(index < 0 ? this.fileIndex : index);
    if (!this.view || index < 0 || line === undefined) return;
    const at = this.view.entries.findIndex(({ lines }) => (lines[0]?.after ?? 0) >= line);
    this.view.cursor = at < 0 ? (this.view.hunkStarts.at(-1) ?? 0) : at;
  }

  async stepTurn(step: number): Promise<void> {
    const turns = [undefined, ...this.changes.turns.map(({ turn }) => turn)];
    if (turns.length === 1) return this.notices.say('info', 'No turn has a checkpoint with changes.');
    await this.load(turns[stepped(turns.indexOf(this.turn), step, turns.length)]);
  }

  move(step: number): void {
    if (this.noteIndex !== undefined) this.noteIndex = nearestIndex(this.noteIndex + step, this.notes.all.length);
    else if (this.view) this.view.cursor = nearestIndex(this.view.cursor + step, this.view.entries.length);
  }

  async stepFile(step: number): Promise<void> {
    if (this.changes.files[this.fileIndex + step]) await this.showFile(this.fileIndex + step);
  }

  async stepHunk(step: number): Promise<void> {
    if (this.#stepAmong(this.view?.hunkStarts, step) || !this.changes.files[this.fileIndex + step]) return;
    await this.stepFile(step);
    if (this.view && step < 0) this.view.cursor = this.view.hunkStarts.at(-1) ?? 0;
  }

  /** Goes to the next changed line or path that has the query, round the ends. */
  async find(step: number, mayStay = false): Promise<void> {
    const { query: text, changes } = this;
    const { comparison, files } = changes;
    if (!comparison || !text || this.#stepAmong(this.view?.matches(text), step, mayStay)) return;
    const paths = new Set(await this.#host.call('searchChanges', { comparison, text }));
    const index = files
      .map((_, at) => stepped(this.fileIndex, step * (at + 1), files.length))
      .find((at) => paths.has(files[at]?.path ?? '') || files[at]?.path.toLowerCase().includes(text.toLowerCase()));
    if (index === undefined) return this.notices.say('info', `No changed line or path has “${text}”.`);
    await this.showFile(index);
    if (this.view) this.view.cursor = this.view.matches(text).at(step < 0 ? -1 : 0) ?? this.view.cursor;
  }

  #stepAmong(places: readonly number[] = [], step: number, mayStay = false): boolean {
    const { view } = this;
    if (!view) return false;
    const from = view.cursor - Number(mayStay);
    const next = step > 0 ? places.find((at) => at > from) : places.findLast((at) => at < from);
    view.cursor = next ?? view.cursor;
    return next !== undefined;
  }

  /** Marking goes on to the next file that is not seen. */
  async toggleSeen(): Promise<void> {
    const { view, turn, changes } = this;
    if (!view) return;
    const version = this.seen.has(view.path) ? undefined : view.diff.version;
    await this.#host.call('noteReview', { threadId: this.#threadId, turn, seen: { path: view.path, version } });
    if (!version) return void this.seen.delete(view.path);
    this.seen.add(view.path);
    const unseen = changes.files.flatMap(({ path }, at) => (this.seen.has(path) ? [] : at));
    const next = unseen.find((at) => at > this.fileIndex) ?? unseen[0];
    if (next !== undefined) await this.showFile(next);
  }

  /** Edits the comment at the cursor, or begins one. */
  comment(isOnFile = false): void {
    const { view, note } = this;
    const isEdit = note && isComment(note) && !isOnFile && view?.anchor === undefined;
    const comment = isEdit ? note : view && this.noteIndex === undefined && newComment(view, isOnFile);
    if (comment) this.entry = { field: new TextField(comment.text), comment };
  }

  /** Stores what has been typed of a comment. */
  async keepEntry(): Promise<void> {
    const { comment, field } = this.entry ?? {};
    if (comment && field) await this.notes.put({ ...comment, text: field.text });
  }

  async close(isAccepted: boolean): Promise<void> {
    const { entry, view } = this;
    const kept = this.keepEntry();
    this.entry = undefined;
    if (view) view.anchor = undefined;
    this.move(0);
    await kept;
    if (!entry || entry.comment || !isAccepted) return;
    this.query = entry.field.text.replaceAll('\n', ' ');
    await this.find(1, true);
  }

  async deleteComment(): Promise<void> {
    const { note } = this;
    if (!note || !isComment(note) || !(await this.notices.ask('Delete this comment?', 'delete'))) return;
    await this.notes.put({ ...note, text: '' });
    this.move(0);
  }

  async tick(): Promise<void> {
    const { note, notes } = this;
    if (note) await notes.mark([note], notes.marks[note.id] === 'ticked' ? undefined : 'ticked');
  }

  async showNote(): Promise<void> {
    const { note } = this;
    const index = this.changes.files.findIndex(({ path }) => path === note?.path);
    if (!note || index < 0) return this.notices.say('info', 'That file is not among these changes.');
    await this.showFile(index);
    this.noteIndex = undefined;
    if (this.view) this.view.cursor = Math.max(0, this.view.entryOf(note));
  }

  /** The notes stay until the engine has the message. */
  async send(): Promise<void> {
    const notes = this.notes.outgoing;
    const tasks = await this.#host.watch('tasks');
    const text = messageFor(notes, this.changes.comparison?.root);
    await tasks.call('replyToTask', { threadId: this.#threadId, text }).finally(tasks.close);
    await this.notes.markSent(notes);
    this.noteIndex = undefined;
    this.notices.say('done', `Sent ${count(notes.length, 'comment')} to the task.`);
  }

  async discard(what: 'hunk' | 'file', undoKey: string): Promise<void> {
    const { view, file, changes } = this;
    const { comparison } = changes;
    if (!view || !file || !comparison) return;
    const found = what === 'hunk' ? view.diff.hunks[view.entries[view.cursor]?.hunk ?? 0] : undefined;
    const hunk = found && { before: found.before, after: found.after };
    const request = { threadId: this.#threadId, comparison, file, version: view.diff.version, hunk };
    await this.#host.call('discardChange', request).finally(() => this.load(this.turn));
    this.notices.say('done', `Discarded ${hunk ? 'a hunk of' : 'the changes to'} ${file.path}. ${undoKey} undoes it.`);
  }

  async undo(): Promise<void> {
    const path = await this.#host.call('restoreChange', { threadId: this.#threadId });
    await this.load(this.turn);
    const index = this.changes.files.findIndex((file) => file.path === path);
    if (index >= 0 && index !== this.fileIndex) await this.showFile(index);
    this.notices.say('done', `The change to ${path} is back.`);
  }
}

function newComment(view: FileView, isOnFile: boolean): Comment {
  const [first, last] = view.selection;
  const lines = isOnFile ? [] : view.entries.slice(first, last + 1).flatMap((entry) => entry.lines);
  const isRemoved = lines.length > 0 && lines.every(({ sign }) => sign === '-');
  const numbers = lines.flatMap((line) => (isRemoved ? line.before : line.after) ?? []);
  const quote = lines.slice(-QUOTED_LINES).map(quoted);
  return { id: randomUUID(), path: view.path, start: numbers[0], end: numbers.at(-1), isRemoved, quote, text: '' };
}
