// The comments and findings of a review, and the message that they make.

import { Sequence } from '../../base/sequence.ts';
import type { Host, OutputOf } from '../../bridge/host.ts';

export type Changes = OutputOf<'readChanges'>;
export type Comment = Changes['comments'][number];
export type Finding = Changes['findings'][number];
export type Note = Comment | Finding;

export const isComment = (note: Note): note is Comment => 'quote' in note;

export const placeOf = ({ path, start, end = start }: Note) =>
  start === undefined ? path : `${path}:${start}${end === start ? '' : `-${end}`}`;

/** A change shows at once, and is stored in order. */
export class Notes {
  comments: readonly Comment[] = [];
  findings: readonly Finding[] = [];
  marks: Changes['marks'] = {};
  readonly writes = new Sequence();
  readonly #host: Host;
  readonly #threadId: string;
  /** The comments whose last change is not stored. Each write takes them along. */
  readonly #unsaved = new Map<string, Comment>();
  #isLoaded = false;

  constructor(host: Host, threadId: string) {
    this.#host = host;
    this.#threadId = threadId;
  }

  /** After the first time, what is here may be newer than what was stored. */
  load({ comments, findings, marks }: Changes): void {
    this.findings = findings;
    if (!this.#isLoaded) [this.comments, this.marks, this.#isLoaded] = [comments, marks, true];
  }

  get all(): Note[] {
    return [...this.findings, ...this.comments];
  }

  get outgoing(): Note[] {
    return this.all.filter((note) => isComment(note) || this.marks[note.id] === 'ticked');
  }

  /** A comment without text is removed. */
  put(...comments: Comment[]): Promise<void> {
    const byId = new Map([...this.comments, ...comments].map((comment) => [comment.id, comment]));
    this.comments = [...byId.values()].filter(({ text }) => text.trim());
    for (const comment of comments) this.#unsaved.set(comment.id, comment);
    return this.writes.run(async () => {
      const due = [...this.#unsaved.values()];
      if (due.length > 0) await this.#host.call('noteReview', { threadId: this.#threadId, comments: due });
      for (const comment of due) if (this.#unsaved.get(comment.id) === comment) this.#unsaved.delete(comment.id);
    });
  }

  /** Tries once more, and gives the comments that are still not stored. */
  async flush(): Promise<Comment[]> {
    await this.put().catch(() => {});
    return [...this.#unsaved.values()].filter(({ text }) => text.trim());
  }

  mark(findings: readonly Note[], mark: Changes['marks'][string]): Promise<void> {
    const marks = findings.map(({ id }) => ({ id, mark }));
    this.marks = { ...this.marks, ...Object.fromEntries(findings.map(({ id }) => [id, mark])) };
    return this.writes.run(() => this.#host.call('noteReview', { threadId: this.#threadId, marks }));
  }

  async markSent(notes: readonly Note[]): Promise<void> {
    const emptied = notes.filter(isComment).map((comment) => ({ ...comment, text: '' }));
    await Promise.all([
      this.put(...emptied),
      this.mark(
        notes.filter((note) => !isComment(note)),
        'sent',
      ),
    ]);
  }
}

export function messageFor(notes: readonly Note[], root = ''): string {
  const parts = notes.map((note) => {
    if (!isComment(note)) return `${placeOf(note)}: ${note.title}\n${note.body}`;
    const quote = note.quote.join('\n');
    const fence = '`'.repeat(Math.max(2, ...(quote.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    const lines = quote && `${fence}diff\n${quote}\n${fence}\n`;
    return `${placeOf(note)}${note.isRemoved ? ' (removed lines)' : ''}\n${lines}${note.text.trim()}`;
  });
  return [`Please address these review comments.${root && ` Paths are from ${root}.`}`, ...parts].join('\n\n');
}
