// The one model of a thread. Times are milliseconds since the epoch, and whatever was not recorded is missing.

import { CodexyError } from '../base/errors.ts';
import type { Macros } from '../math/macros.ts';
import type { Look } from './exploring.ts';
import type { Answers, Form } from './form.ts';

export type ItemState = 'running' | 'completed' | 'failed' | 'declined' | 'interrupted';

export interface Timing {
  readonly startedAt?: number;
  readonly completedAt?: number;
  readonly durationMs?: number;
}

export interface FileChange {
  readonly path: string;
  readonly kind: 'add' | 'delete' | 'update';
  readonly movedTo?: string;
  /** The file's content for an add or a delete, and unified hunks for an update. */
  readonly diff: string;
}

export interface PlanStep {
  readonly text: string;
  readonly status: 'pending' | 'inProgress' | 'completed';
}

/** The kinds whose text arrives in pieces. A proposal is the plan that plan mode writes. */
export type ProseKind = 'assistant' | 'reasoning' | 'proposal';

/** `user` is what Codex injects in the user's role, `agent` another agent's message, and `tools` the tools' schemas. */
export type ContextRole = 'system' | 'developer' | 'user' | 'agent' | 'tools';

export type ItemContent =
  | { readonly kind: 'user'; readonly text: string; readonly images: readonly string[]; readonly clientId?: string }
  | {
      readonly kind: ProseKind;
      readonly text: string;
      /** We joined after it began, so `text` lacks its start until it completes. */
      readonly joinedLate?: boolean;
      /** The link broke while it streamed. `text` stands still until it completes, and this is what came since. */
      readonly afterGap?: string;
      /** Said on the way, and not as the turn's answer. */
      readonly isCommentary?: boolean;
    }
  | { readonly kind: 'plan'; readonly steps: readonly PlanStep[]; readonly explanation?: string }
  | {
      readonly kind: 'command';
      readonly command: string;
      readonly cwd?: string;
      readonly output: string;
      readonly exitCode?: number;
      /** How the engine reads it, which does not prove it harmless. */
      readonly looks?: readonly Look[];
      /** The user ran it, with `!`. */
      readonly byUser?: boolean;
    }
  | { readonly kind: 'patch'; readonly changes: readonly FileChange[] }
  | {
      readonly kind: 'tool';
      readonly name: string;
      readonly input: string;
      readonly output: string;
      /** It is a sleep of this length, which a message can cut short. */
      readonly waitMs?: number;
    }
  | { readonly kind: 'search'; readonly query: string }
  | { readonly kind: 'image'; readonly generated: boolean; readonly path?: string }
  | { readonly kind: 'subagent'; readonly action: string; readonly threadIds: readonly string[]; readonly text: string }
  | { readonly kind: 'compaction'; readonly summary?: string }
  /** What the model was told that nobody typed. Each `system` after the first is a change of the system prompt. */
  | { readonly kind: 'context'; readonly role: ContextRole; readonly text: string; readonly author?: string }
  | { readonly kind: 'notice'; readonly level: 'info' | 'retry' | 'warning'; readonly text: string }
  | { readonly kind: 'unknown'; readonly type: string };

/** A line of a rollout. In a compressed file the offset counts expanded bytes. */
export interface Place {
  readonly path: string;
  readonly offset: number;
}

/** The `index`th inline image of a record, whose bytes stay on disk. */
export interface Picture extends Place {
  readonly index: number;
}

/** A tool call as the model wrote it and as it was answered. Either half may lie outside what was read. */
export interface Call {
  readonly id: string;
  readonly name?: string;
  readonly input?: string;
  readonly output?: string;
  /** Which of the item's `places` is the engine's own record of its end. */
  readonly resultPlace?: number;
}

/** What only a rollout tells of an item. */
export interface Recorded {
  /** The records that it was built from, in order. */
  readonly places?: readonly Place[];
  readonly call?: Call;
  /** The code-mode cell that made this call, which is known by position only. */
  readonly parentId?: string;
  /** The model request that wrote it, as an index into its turn's `steps`. */
  readonly step?: number;
  readonly pictures?: readonly Picture[];
  /** A very long text was cut short. Its record has all of it. */
  readonly clipped?: boolean;
  /** Its call was answered while it still ran, and no end has been recorded since. */
  readonly yielded?: boolean;
}

/** What happens to an item while it runs, and is in no record of it. */
export interface Witnessed {
  /** What the user chose when it asked for approval. */
  readonly decision?: Decision;
  /** What was typed into a command. An empty text is a wait for its output. */
  readonly inputs?: readonly string[];
  readonly progress?: string;
}

export type Item = ItemContent & Timing & Recorded & Witnessed & { readonly id: string; readonly state: ItemState };
export type ItemOf<Kind extends Item['kind']> = Item & { readonly kind: Kind };

export type TurnState = 'running' | 'completed' | 'failed' | 'interrupted';

export interface Turn extends Timing {
  readonly id: string;
  readonly state: TurnState;
  readonly items: readonly Item[];
  readonly error?: string;
  readonly model?: string;
  readonly effort?: string;
  readonly steps?: readonly Step[];
  readonly timeToFirstTokenMs?: number;
  readonly finalMessage?: string;
  /** What its patches come to so far. Only a live turn has it. */
  readonly patched?: ChangeSize;
  readonly checkpoint?: Checkpoint;
  /** Its rollout has a record for each item that a client was shown. */
  readonly itemised?: boolean;
  /** It happened in the thread that this one was forked from. */
  readonly inherited?: boolean;
  /** The user took it back, so the model no longer sees it. */
  readonly rolledBack?: boolean;
  /** Its start lies before what was read. */
  readonly partial?: boolean;
  /** Not a turn, but what was recorded outside any. */
  readonly between?: boolean;
}

/** What the snapshots around a turn say. */
export interface Checkpoint {
  /** Why there are none. */
  readonly problem?: string;
  /** The first of the files that changed, whether by patch or by command, with whole paths. Missing until the turn ends. */
  readonly paths?: readonly string[];
  readonly size?: ChangeSize;
}

export interface ChangeSize {
  readonly files: number;
  readonly added: number;
  readonly removed: number;
}

/** What the engine says while it waits for a snapshot. */
export const CHECKPOINT_STATUS = 'Saving a checkpoint';

/** One model request. Its start is never recorded. */
export interface Step {
  readonly tokens?: Tokens;
  readonly model?: string;
  readonly responseId?: string;
  readonly completedAt?: number;
}

export interface Tokens {
  readonly input?: number;
  readonly cachedInput?: number;
  readonly output?: number;
  readonly reasoning?: number;
  readonly total: number;
}

export interface Usage {
  readonly total: Tokens;
  /** The latest model request, which is what fills the context window. */
  readonly last?: Tokens;
  readonly contextWindow?: number;
}

export type Decision = 'once' | 'session' | 'prefix' | 'decline' | 'cancel';
/** Answers accept a form. */
export type Reply = Decision | Answers;

export type ApprovalSubject =
  | Form
  | {
      readonly kind: 'command';
      readonly command: string;
      readonly cwd?: string;
      /** The start of the commands that the `prefix` decision would always allow. */
      readonly prefix?: string;
      readonly grants: readonly string[];
      /** `command` is text to type into a command that is running. */
      readonly isInput?: boolean;
    }
  | { readonly kind: 'patch'; readonly changes: readonly FileChange[] }
  | { readonly kind: 'access'; readonly grants: readonly string[] }
  | { readonly kind: 'tool'; readonly server: string; readonly message: string; readonly input: string };

/** Something that a turn waits for a person to allow or to answer. It may come from a subagent, hence `threadId`. */
export interface Approval {
  readonly id: string;
  readonly threadId: string;
  readonly itemId?: string;
  readonly subject: ApprovalSubject;
  readonly reason?: string;
  readonly decisions: readonly Decision[];
}

export interface Permissions {
  /** Missing where the sandbox was set by its mode. */
  readonly profile?: string;
  readonly sandbox: string;
  readonly approval: string;
  /** An agent answers the approvals. */
  readonly autoReview: boolean;
}

export interface ThreadFacts {
  readonly id?: string;
  readonly name?: string;
  readonly cwd?: string;
  readonly model?: string;
  readonly effort?: string;
  readonly planning?: boolean;
  readonly permissions?: Permissions;
  readonly usage?: Usage;
}

export interface Thread extends ThreadFacts {
  readonly turns: readonly Turn[];
  /** The macros that formulas defined before the first of `turns`. */
  readonly earlierMacros?: Macros;
  readonly approvals: readonly Approval[];
  /** In the order they came. */
  readonly warnings: readonly string[];
  /** Those of them that are about the set-up, and so hold for every thread. */
  readonly standingWarnings?: readonly string[];
  /** What holds the running turn up, such as a hook or a review, each under a key of its own. */
  readonly delays?: Readonly<Record<string, string | undefined>>;
}

export const EMPTY_THREAD: Thread = { turns: [], approvals: [], warnings: [] };

export function isProse(item: Item): item is ItemOf<ProseKind> {
  return item.kind === 'assistant' || item.kind === 'reasoning' || item.kind === 'proposal';
}

/** Only the model's side of the call is recorded. Where a turn is itemised, the engine told no client of it. */
export const isUnannounced = ({ call }: Item) => call !== undefined && call.resultPlace === undefined;

export function runningTurn(thread: Thread): Turn | undefined {
  const last = thread.turns.at(-1);
  return last?.state === 'running' ? last : undefined;
}

/** The share of the context window that is free, from 0 to 1, where both figures were recorded. */
export function contextLeft({ usage }: Thread): number | undefined {
  if (!usage?.last || !usage.contextWindow) return undefined;
  return Math.max(0, 1 - usage.last.total / usage.contextWindow);
}

/** What was recorded between turns is not one. */
export const lastTurn = (thread: Thread) => thread.turns.findLast((turn) => !turn.between);

/** Whether the thread has the message that was sent with this id. */
export const holdsMessage = ({ turns }: Thread, clientId: string) =>
  turns.findLast(({ items }) => items.some((item) => item.kind === 'user' && item.clientId === clientId)) !== undefined;

/** For work that would drop the running turn, or steer it. */
export function needIdle(thread: Thread): void {
  if (runningTurn(thread))
    throw new CodexyError('turn_running', 'A turn is running.', 'Wait for its end, or interrupt it.');
}

export const isThreadId = (text: string) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
