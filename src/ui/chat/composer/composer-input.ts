import { keepCopies } from '../../../base/kept-images.ts';
import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import { paint } from '../../../terminal/style.ts';
import { attach } from '../../field/attachments.ts';
import type { DraftFile } from '../../field/draft-file.ts';
import { FIELD } from '../../field/text-field.ts';
import { commands, isKeyOf, keyOf, press } from '../../kit/commands.ts';
import { proseRows } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import { COMPLETION, type Completions } from './completions.ts';
import type { Folder } from './folder.ts';
import { History } from './history.ts';
import { pastedImages } from './images.ts';
import { Recall } from './recall.ts';
import { searchHistory } from './search-history.tsx';

type Parts = Needs<'composer' | 'panels' | 'env' | 'tty' | 'visit' | 'attempt'> & { readonly folder: Folder };

export const COMPOSER = commands<ComposerInput>()({
  search: { keys: ['ctrl+r'], help: 'Search the history', run: ({ parts, history }) => searchHistory(parts, history) },
  editor: { keys: ['ctrl+g'], help: 'Edit the draft in $VISUAL or $EDITOR', run: (input) => input.openEditor() },
  image: {
    keys: ['ctrl+v', 'alt+v'],
    help: "Attach the clipboard's image",
    async run({ parts: { composer, env } }) {
      composer.insert(attach('', [await (await import('./clipboard-image.ts')).saveClipboardImage(env)]));
    },
  },
  shortcuts: {
    keys: ['?'],
    help: 'Show the keys, when the draft is empty',
    when: ({ parts }) => !parts.composer.text,
    run: (input) => input.showsKeys.set(true),
  },
});

/** What a composer has beyond a text field: history, completions, images and the editor. */
export class ComposerInput {
  readonly parts: Parts;
  readonly history: History;
  readonly recall: Recall;
  readonly completions: Completions;
  readonly showsKeys = new Store(false);
  #isEditing = false;

  constructor(parts: Parts, completions: Completions) {
    this.parts = parts;
    this.history = new History(parts.env);
    this.recall = new Recall(parts.composer, this.history);
    this.completions = completions;
  }

  /** Gives what stands under the composer the first look at a key, and says whether it took it. */
  intercept(input: Input): boolean {
    if (!this.showsKeys.get()) return this.completions.handle(input);
    this.showsKeys.set(false);
    return isKeyOf(COMPLETION.close, input) || isKeyOf(COMPOSER.shortcuts, input);
  }

  /** Says whether the input counts as typing. */
  handle(input: Input): boolean {
    const { composer, env, folder, attempt } = this.parts;
    const work = press<ComposerInput>(this, input, COMPOSER);
    const direction = (['up', 'down'] as const).find((name) => isKeyOf(FIELD[name], input));
    if (work || direction) {
      this.completions.close();
      if (work) attempt(work);
      else if (direction && (this.recall.isPassing || !composer.handle(input))) this.recall.step(direction);
      return !this.showsKeys.get();
    }
    const { text } = composer;
    // After a command, a path is its argument, except in a task to plan.
    const mayAttach = input.kind === 'paste' && !/^(!|\/(?!plan\s)[a-z]+\s)/.test(text);
    const images = mayAttach ? pastedImages(input.text, env, folder.host.far ? undefined : folder.path()) : [];
    if (images.length > 0) composer.insert(attach('', keepCopies(images, env)));
    else if (!composer.handle(input)) return false;
    if (input.kind === 'key' && composer.text !== text) this.completions.update();
    else this.completions.close();
    return true;
  }

  /** Empties the composer into the history. */
  clear(): void {
    const { text } = this.parts.composer;
    this.parts.composer.set('');
    this.history.add(text);
  }

  async openEditor(): Promise<void> {
    // A repeated key can come while the module loads.
    if (this.#isEditing) return;
    this.#isEditing = true;
    try {
      await (await import('./editor.ts')).editDraft(this.parts);
    } finally {
      this.#isEditing = false;
    }
  }
}

/**
 * A thread's draft returns to its composer. One that a closed window left on a new chat goes to the history instead:
 * whoever opens a new chat starts typing at once, and would send both as one message.
 */
export function recoverDraft(
  { composer, print }: Needs<'composer' | 'print'>,
  file: DraftFile,
  history: History,
  isNewChat: boolean,
): void {
  let moved = 0;
  for (let text = isNewChat && file.recover('closed'); text; text = file.save() && file.recover('closed')) {
    if (!history.add(text)) {
      composer.set(text);
      return;
    }
    moved++;
  }
  const note = `${keyOf(FIELD.up)} brings back the ${moved > 1 ? 'drafts' : 'draft'} that you left unsent here.`;
  if (moved > 0) print(({ width }) => proseRows(note, width, paint.dim));
  composer.set(file.recover());
}
