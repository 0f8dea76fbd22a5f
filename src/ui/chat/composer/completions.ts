import { messageOf } from '../../../base/errors.ts';
import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import type { TextBuffer } from '../../field/buffer.ts';
import { actionFor } from '../../keys.ts';
import { COMMANDS } from '../commands/table.ts';
import type { ChatContext } from '../context.ts';
import type { Completion } from './list-rows.ts';

const LONGEST_WORD = 300;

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

function commandsFor(query: string): Completion[] {
  const rank = (name: string) => (name === query ? 0 : name.startsWith(query) ? 1 : 2);
  return COMMANDS.filter(({ name }) => name.includes(query))
    .sort((a, b) => rank(a.name) - rank(b.name))
    .map(({ name, help }) => ({ label: `/${name}`, detail: help, text: `/${name} ` }));
}

/** The list under the composer while a `/command` or an `@file` is being typed. */
export class Completions {
  readonly list = new Store<CompletionList | undefined>(undefined);
  readonly #chat: ChatContext;
  readonly #submit: () => void;
  #find: ((query: string) => Promise<Completion[]>) | undefined;
  #isSearching = false;
  /** A Tab or an Enter that came before the results did. */
  #early: Input | undefined;

  constructor(chat: ChatContext, submit: () => void) {
    this.#chat = chat;
    this.#submit = submit;
    chat.composer.buffer.subscribe(() => {
      if (this.list.get() && !wordAt(chat.composer.buffer.get())) this.close();
    });
  }

  /** Follows the word that was just typed. */
  update(): void {
    const word = wordAt(this.#chat.composer.buffer.get());
    const list = this.list.get();
    if (word === list?.word) return;
    if (word?.startsWith('@')) {
      this.list.set({ word, items: list?.items ?? [], cursor: 0, searching: true });
      void this.#search();
      return;
    }
    const items = word ? commandsFor(word.slice(1)) : [];
    this.list.set(word && items.length > 0 ? { word, items, cursor: 0 } : undefined);
  }

  close(): void {
    this.#early = undefined;
    this.list.set(undefined);
  }

  /** Says whether the key was the list's. */
  handle(input: Input): boolean {
    this.#early = undefined;
    const list = this.list.get();
    const action = list && actionFor('completion', input);
    if (!list || !action) return false;
    const { word, items, cursor } = list;
    if (action === 'close') this.close();
    else if (action === 'up' || action === 'down')
      this.list.set({ ...list, cursor: (cursor + (action === 'up' ? -1 : 1) + items.length) % items.length || 0 });
    else if (list.searching) this.#early = input;
    else {
      const item = items[cursor];
      const end = this.#chat.composer.buffer.get().cursor;
      if (item) this.#chat.composer.replace(end - word.length, end, item.text);
      if (action === 'accept' && (!item || word.startsWith('/'))) this.#submit();
    }
    return true;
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
      const cursor = Math.max(
        0,
        found.items.findIndex(({ label }) => label === chosen),
      );
      this.list.set({ word: now.word, cursor, ...found, searching: now.word !== list.word });
    }
    this.#isSearching = false;
    if (this.#early) this.handle(this.#early);
  }

  async #mentions(query: string): Promise<Pick<CompletionList, 'items' | 'failure'>> {
    try {
      this.#find ??= (await import('./mentions.ts')).mentionFinder(this.#chat);
      return { items: await this.#find(query) };
    } catch (error) {
      return { items: [], failure: messageOf(error) };
    }
  }
}
