import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import { attach } from '../../field/attachments.ts';
import { actionFor } from '../../keys.ts';
import type { ChatContext } from '../context.ts';
import { Completions } from './completions.ts';
import { History } from './history.ts';
import { pastedImages } from './images.ts';
import { Recall } from './recall.ts';
import { searchHistory } from './search-history.ts';

/** What the chat's composer has beyond a text field: history, completions, images and the editor. */
export class ComposerKeys {
  readonly history: History;
  readonly recall: Recall;
  readonly completions: Completions;
  readonly showsKeys = new Store(false);
  readonly #chat: ChatContext;
  #isEditing = false;

  constructor(chat: ChatContext, submit: () => void) {
    this.#chat = chat;
    this.history = new History(chat.env);
    this.recall = new Recall(chat.composer, this.history);
    this.completions = new Completions(chat, submit);
  }

  /** Gives what stands under the composer the first look at a key, and says whether it took it. */
  intercept(input: Input): boolean {
    if (!this.showsKeys.get()) return this.completions.handle(input);
    this.showsKeys.set(false);
    return actionFor('completion', input) === 'close' || actionFor('composer', input) === 'shortcuts';
  }

  /** Says whether the input counts as typing. */
  handle(input: Input): boolean {
    const { composer, attempt } = this.#chat;
    const action = actionFor('composer', input);
    if (action === 'shortcuts' && !composer.text) {
      this.showsKeys.set(true);
      return false;
    }
    if (action && action !== 'shortcuts') this.completions.close();
    const move = actionFor('field', input);
    if (action === 'search') attempt(searchHistory(this.#chat, this.history));
    else if (action === 'editor') attempt(this.#openEditor());
    else if (action === 'image') attempt(this.#pasteClipboard());
    else if (move === 'up' || move === 'down') {
      if (this.recall.isPassing || !composer.handle(input)) this.recall.step(move);
    } else return this.#edit(input);
    return true;
  }

  /** Empties the composer into the history. */
  clear(): void {
    const { text } = this.#chat.composer;
    this.#chat.composer.set('');
    this.history.add(text);
  }

  #edit(input: Input): boolean {
    const { composer, env, conversation } = this.#chat;
    const { text } = composer;
    // After a command, a path is its argument, except in a task to plan.
    const mayAttach = input.kind === 'paste' && !/^(!|\/(?!plan\s)[a-z]+\s)/.test(text);
    const images = mayAttach ? pastedImages(input.text, env, conversation.state.get().thread.cwd) : [];
    if (images.length > 0) composer.insert(attach('', images));
    else if (!composer.handle(input)) return false;
    if (input.kind === 'key' && composer.text !== text) this.completions.update();
    else this.completions.close();
    return true;
  }

  async #openEditor(): Promise<void> {
    // A repeated key can come while the module loads.
    if (this.#isEditing) return;
    this.#isEditing = true;
    try {
      await (await import('./editor.ts')).editDraft(this.#chat);
    } finally {
      this.#isEditing = false;
    }
  }

  async #pasteClipboard(): Promise<void> {
    const { saveClipboardImage } = await import('./clipboard-image.ts');
    this.#chat.composer.insert(attach('', [await saveClipboardImage(this.#chat.env)]));
  }
}
