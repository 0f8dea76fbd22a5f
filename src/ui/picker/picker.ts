import type { TasksFeed } from '../../bridge/host.ts';
import type { Input } from '../../terminal/input.ts';
import { TextField } from '../field/text-field.ts';
import { commands, press } from '../kit/commands.ts';
import type { Surface } from '../surface.ts';
import { TaskBrowser } from '../tasks/browser.ts';

/** What a thread is picked for: the page's title, and the word beside Enter. */
export interface Purpose {
  readonly title: string;
  readonly verb: string;
  /** The folder whose threads come first. */
  readonly folder?: string;
  /** It is picked to be opened, so one from the archive is restored, and the engine's own are left out. */
  readonly opens?: boolean;
}

export const PICKER = commands<Picker>()({
  choose: {
    keys: ['enter'],
    help: 'Choose the thread',
    hint: ({ isInArchive, purpose }) => (isInArchive && purpose.opens ? 'restore' : purpose.verb),
    when: ({ list }) => list.current,
    run: ({ list, leave }) => leave(list.current?.task.id),
  },
  up: { keys: ['up', 'ctrl+p'], help: 'Up', run: ({ list }) => list.moveBy(-1) },
  down: { keys: ['down', 'ctrl+n'], help: 'Down', run: ({ list }) => list.moveBy(1) },
  pageUp: { keys: ['pageup'], help: 'Up one page', run: ({ list }) => list.moveBy(-list.window.size) },
  pageDown: { keys: ['pagedown'], help: 'Down one page', run: ({ list }) => list.moveBy(list.window.size) },
  folders: {
    keys: ['ctrl+f'],
    help: 'Show this folder or all folders',
    hint: ({ list, purpose }) => purpose.folder && (list.options.get().folder ? 'all folders' : 'this folder'),
    run: ({ list, purpose }) => list.show({ folder: list.options.get().folder ? undefined : purpose.folder }),
  },
  archive: {
    keys: ['tab'],
    help: 'Show or leave the archive',
    hint: ({ isInArchive }) => (isInArchive ? 'leave the archive' : 'archive'),
    run: ({ list }) => list.toggleTab('archive'),
  },
  back: {
    keys: ['escape'],
    help: 'Clear the search, or leave',
    hint: ({ field }) => (field.text ? 'clear' : 'leave'),
    run: ({ field, leave }) => (field.text ? field.set('') : leave(undefined)),
  },
  quit: { keys: ['ctrl+c'], help: 'Leave', run: ({ leave }) => leave(undefined) },
});

/** A list of threads that typing narrows. */
export class Picker extends TaskBrowser {
  readonly field = new TextField();
  readonly purpose: Purpose;
  leave: (threadId: string | undefined) => void = () => {};

  constructor(board: TasksFeed, surface: Surface, purpose: Purpose) {
    super(board, surface);
    this.purpose = purpose;
    this.list.show({ folder: purpose.folder, showsInternal: !purpose.opens });
  }

  get isInArchive(): boolean {
    return this.list.options.get().tab === 'archive';
  }

  handle(input: Input): void {
    this.notices.clear();
    if (!press(this, input, PICKER)) this.field.handle(input);
    this.find(this.field.text);
  }
}
