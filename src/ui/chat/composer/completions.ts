import { messageOf } from '../../../base/errors.ts';
import { keepCopies } from '../../../base/kept-images.ts';
import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import { attach } from '../../field/attachments.ts';
import type { TextBuffer } from '../../field/buffer.ts';
import { type Commands, commands, press } from '../../kit/commands.ts';
import { indexOrFirst, stepped } from '../../kit/scroll.ts';
import type { Needs } from '../context.ts';
import type { Folder } from './folder.ts';
import type { Completion } from './mentions.ts';

const LONGEST_WORD = 300;

type Parts = Needs<'composer' | 'env'> & { readonly folder: Folder };

export interface CompletionList {
  /** What is before the cursor, from its `/` or `@`. */
  readonly word: string;
  readonly items: readonly Completion[];
  readonly cursor: number;
  /** The items are still those of an earlier word. */
  readonly searching?: boolean;
  readonly failure?: string;
}

function wordAt({ text, cursor, folds }: TextBuffer): string | undefined {
  if (cursor === text.length && /^\/[a-z]*$/.test(text)) return text;
  const start = Math.max(cursor - LONGEST_WORD, folds.findLast(({ end }) => end <= cursor)?.end ?? 0);
  return /(?<!\S)@\S*$/.exec(text.slice(start, cursor))?.[0];
}

function commandsFor(table: Commands, query: string): Completion[] {
  const rank = (name: string) => (name === query ? 0 : name.startsWith(query) ? 1 : 2);
  return Object.values(table)
    .filter(({ slash }) => slash?.includes(query))
    .sort((a, b) => rank(a.slash ?? '') - rank(b.slash ?? ''))
    .map(({ slash, help }) => ({ label: `/${slash}`, description: help, text: `/${slash} ` }));
}

export const COMPLETION = commands<Completions>()({
  up: { keys: ['up', 'ctrl+p'], help: 'The one above', run: (list) => list.step(-1) },
  down: { keys: ['down', 'ctrl+n'], help: 'The one below', run: (list) => list.step(1) },
  complete: { keys: ['tab'], help: 'Complete', run: (list) => list.take(false) },
  accept: { keys: ['enter'], help: 'Complete, and run a command', run: (list) => list.take(true) },
  close: { keys: ['escape'], help: 'Close the list', run: (list) => list.close() },
});

/** The list under the composer while a `/command` or an `@file` is being typed. */
export class Completions {
  readonly list = new Store<CompletionList | undefined>(undefined);
  readonly #parts: Parts;
  readonly #commands: Commands;
  readonly #submit: () => void;
  #find: ((query: string) => Promise<Completion[]>) | undefined;
  #isSearching = false;
  /** A Tab or an Enter that came before the results did. */
  #early: (() => void) | undefined;

  constructor(parts: Parts, table: Commands, submit: () => void) {
    this.#commands = table;
    this.#parts = parts;
    this.#submit = submit;
    parts.composer.buffer.subscribe(() => {
      if (this.list.get() && !wordAt(parts.composer.buffer.get())) this.close();
    });
  }

  /** Follows the word that was just typed. */
  update(): void {
    const word = wordAt(this.#parts.composer.buffer.get());
    const list = this.list.get();
    if (word === list?.word) return;
    if (word?.startsWith('@')) {
      this.list.set({ word, items: list?.items ?? [], cursor: 0, searching: true });
      void this.#search();
      return;
    }
    const items = word ? commandsFor(this.#commands, word.slice(1)) : [];
    this.list.set(word && items.length > 0 ? { word, items, cursor: 0 } : undefined);
  }

  close(): void {
    this.#early = undefined;
    this.list.set(undefined);
  }

  /** Says whether the key was the list's. */
  handle(input: Input): boolean {
    this.#early = undefined;
    return this.list.get() !== undefined && press<Completions>(this, input, COMPLETION) !== false;
  }

  step(step: 1 | -1): void {
    const list = this.list.get();
    if (list) this.list.set({ ...list, cursor: stepped(list.cursor, step, list.items.length) });
  }

  take(submits: boolean): void {
    const { word = '', items = [], cursor = 0, searching } = this.list.get() ?? {};
    this.#early = searching ? () => this.take(submits) : undefined;
    if (searching) return;
    const item = items[cursor];
    const end = this.#parts.composer.buffer.get().cursor;
    const text = item?.image ? attach('', keepCopies([item.image], this.#parts.env)) : item?.text;
    if (text) this.#parts.composer.replace(end - word.length, end, text);
    if (submits && (!item || word.startsWith('/'))) this.#submit();
  }

  /** One search at a time, since each walks the folder: words that were typed past meanwhile are skipped. */
  async #search(): Promise<void> {
    if (this.#isSearching) return;
    this.#isSearching = true;
    for (let list = this.list.get(); list?.searching; list = this.list.get()) {
      const found = await this.#mentions(list.word.slice(1));
      const now = this.list.get();
      if (!now?.searching) break;
      // What the user moved to meanwhile stays chosen.
      const chosen = now.cursor > 0 ? now.items[now.cursor]?.label : undefined;
      const cursor = indexOrFirst(found.items, ({ label }) => label === chosen);
      this.list.set({ word: now.word, cursor, ...found, searching: now.word !== list.word });
    }
    this.#isSearching = false;
    this.#early?.();
  }

  async #mentions(query: string): Promise<Pick<CompletionList, 'items' | 'failure'>> {
    try {
      this.#find ??= (await import('./mentions.ts')).mentionFinder(this.#parts.folder);
      return { items: await this.#find(query) };
    } catch (error) {
      return { items: [], failure: messageOf(error) };
    }
  }
}
