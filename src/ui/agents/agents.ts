import { type Env, shortenPath } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import type { TaskBoard } from '../../bridge/tasks/task-board.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { Dialogue } from '../dialogue.ts';
import { TextField } from '../field/text-field.ts';
import { MessageSearch } from '../tasks/message-search.ts';
import { TaskList } from '../tasks/task-list.ts';
import { ApprovalGuard } from './approval-guard.ts';
import { MessageDrafts } from './message-drafts.ts';
import { Removals } from './removals.ts';

export type AgentsExit = { open: string } | { trajectory: string } | 'new' | 'back' | 'quit';

/** One stay on the page, between two chats. */
export interface Visit {
  readonly cwd: string;
  readonly canGoBack: boolean;
  leave(exit: AgentsExit): void;
}

/** A text field that has the keys. */
export interface Entry {
  readonly kind: 'message' | 'name' | 'search';
  readonly label: string;
  readonly placeholder: string;
  readonly field: TextField;
  accept(): void;
}

/** The state of the agents page. It outlives a visit, and knows nothing of the terminal. */
export class Agents {
  /** `help` is the first row of the help in view, while that is open. */
  readonly state = new Store<{ entry?: Entry; help?: number }>({});
  readonly dialogue = new Dialogue();
  readonly approvals = new ApprovalGuard();
  readonly board: TaskBoard;
  readonly env: Env;
  readonly list: TaskList;
  readonly removals: Removals;
  readonly search: MessageSearch;
  readonly drafts: MessageDrafts;
  readonly #fieldWidth: () => number;

  constructor(board: TaskBoard, env: Env, fieldWidth: () => number) {
    this.board = board;
    this.env = env;
    this.#fieldWidth = fieldWidth;
    this.list = new TaskList(board.state);
    this.removals = new Removals(board, this.list, this.dialogue);
    this.search = new MessageSearch(board, this.list, this.dialogue);
    this.drafts = new MessageDrafts(env, fieldWidth, (problem) => this.dialogue.say('error', problem));
  }

  showFolder(path: string): string {
    return safeLine(shortenPath(path, this.env));
  }

  newField(text: string): TextField {
    const field = new TextField(this.#fieldWidth);
    field.set(text);
    return field;
  }
}
