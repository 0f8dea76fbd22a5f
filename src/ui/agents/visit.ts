import type { Host, InputOf } from '../../bridge/host.ts';
import type { Needs, TaskPage } from '../chat/context.ts';
import type { TextField } from '../field/text-field.ts';
import type { TaskComposer } from './task-composer.ts';

export type AgentsExit =
  { threadId: string } | { host: Host; cwd?: string } | TaskPage | { trajectory: string } | 'new' | 'back' | 'quit';

/** One stay on the page, between two chats. */
export interface Visit {
  /** For a new task. */
  readonly settings: InputOf<'startTask'>['settings'] & { readonly worktree?: boolean };
  readonly canGoBack: boolean;
  leave(exit: AgentsExit): void;
  readonly lend: Needs<'visit'>['visit'];
}

/** A text field that has the keys. */
export type Entry = { readonly label: string; readonly placeholder: string } & (
  | { readonly kind: 'message'; readonly composer: TaskComposer }
  | { readonly kind: 'name' | 'search'; readonly field: TextField; accept?(): unknown }
);
