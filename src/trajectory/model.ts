// What a trajectory is made of. All of it is plain JSON, and whatever was not recorded is missing.
import type { Macros } from '../math/macros.ts';
import type { Item, ItemState, Tokens, TurnState } from '../thread/model.ts';

export type RecordKind =
  | 'user'
  | 'assistant'
  | 'reasoning'
  | 'tool'
  | 'nested-tool'
  | 'subagent'
  | 'system'
  | 'context'
  | 'compaction'
  | 'notice'
  | 'unknown';

export interface TrajectoryRecord {
  /** Unique in the thread. */
  readonly id: string;
  readonly kind: RecordKind;
  /** The `id` of its section. */
  readonly sectionId: string;
  /** The model request that wrote it, counted from 1 within its turn. */
  readonly step?: number;
  /** The code-mode cell that made this call, which is known by position only. */
  readonly parentId?: string;
  readonly callId?: string;
  /** A tool's name, or a word for the kind. */
  readonly label: string;
  /** One short line of its content, as outside text. */
  readonly summary: string;
  /** For a code-mode cell, whose summary says what it did: the start of its code. */
  readonly code?: string;
  /** `unfinished` was still running when its turn ended, and has no recorded end. */
  readonly state: ItemState | 'unfinished';
  /** The model's stream broke here and was tried again. */
  readonly retried?: boolean;
  readonly startedAt?: number;
  /** A running record has none. */
  readonly durationMs?: number;
  /** Older versions record only this of a message. */
  readonly completedAt?: number;
  /** The threads of the subagents that it concerns. */
  readonly threadIds?: readonly string[];
  readonly item: Item;
}

/** One model request. Its start is never recorded. */
export interface Request {
  /** Counted from 1 within its turn. */
  readonly step: number;
  /** Counted from 1 through the thread, once the requests before what is loaded have been counted. */
  readonly number?: number;
  readonly model?: string;
  readonly tokens?: Tokens;
  readonly completedAt?: number;
}

/** A turn, or what was recorded between two. */
export interface Section {
  readonly id: string;
  readonly between: boolean;
  /** Counted from 1 through the thread, once the turns before what is loaded have been counted. */
  readonly number?: number;
  readonly state: TurnState;
  readonly error?: string;
  readonly model?: string;
  readonly startedAt?: number;
  readonly durationMs?: number;
  readonly timeToFirstTokenMs?: number;
  /** The sum of its requests. */
  readonly tokens?: Tokens;
  readonly inherited?: boolean;
  readonly rolledBack?: boolean;
  /** Its start lies before what is loaded. */
  readonly partial?: boolean;
  /** Its end lies after what is loaded, so its state is not known. */
  readonly endsLater?: boolean;
  /** It has no recorded end and nobody runs it, so it is shown as interrupted. */
  readonly unfinished?: boolean;
  /** How often the model's stream was tried again, where that is known. */
  readonly retries?: number;
  readonly requests: readonly Request[];
  readonly records: readonly TrajectoryRecord[];
}

/** Counts of the whole thread, loaded or not. */
export interface Summary {
  readonly turns: number;
  readonly userMessages: number;
  readonly assistantMessages: number;
  readonly toolCalls: number;
  readonly totalTokens?: number;
  readonly tokens?: Tokens;
  /** For a fork: what it used itself, and what it took over. */
  readonly ownTokens?: number;
  readonly inheritedTokens?: number;
  readonly badLines: number;
}

export interface Trajectory {
  readonly thread: {
    readonly id?: string;
    readonly name?: string;
    /** Its name, or else its first prompt. */
    readonly title?: string;
    readonly cwd?: string;
    readonly model?: string;
    readonly parentId?: string;
    readonly forkedFromId?: string;
  };
  /** What is loaded, oldest first. A section that has not changed keeps its identity. */
  readonly sections: readonly Section[];
  readonly hasEarlier: boolean;
  /** What is loaded is a part from the middle. */
  readonly hasLater?: boolean;
  /** How far a load of everything has come, from 0 to 1, while it runs. */
  readonly loading?: number;
  /** Times need their dates. */
  readonly spansDays?: boolean;
  /** The macros that formulas defined before what is loaded. */
  readonly earlierMacros?: Macros;
  /** Somebody has the thread open, so it may grow. */
  readonly live: boolean;
  /** Missing until the whole thread has been counted, while `counted` goes from 0 to 1. */
  readonly summary?: Summary;
  readonly counted: number;
  readonly warnings: readonly string[];
}

/** A stretch of time, both ends included. */
export type TimeRange = readonly [from: number, to: number];

/** What a page asks for when a record is looked at. */
export interface Details {
  readonly raw: string;
  /** Only where the loaded record is clipped. */
  readonly whole?: TrajectoryRecord;
  /** Data URLs, with `null` for a picture that the rollout does not hold. */
  readonly pictures: readonly (string | null)[];
}

/** Of a pass over the whole thread. */
export interface Progress {
  /** From 0 to 1, which it reaches only once all has been read. */
  readonly progress: number;
  readonly problem?: string;
}

/** What a turn's checkpoint says that it changed, by patch or by command. */
export interface TurnChanges {
  /** The folder that the paths start from. */
  readonly root?: string;
  readonly files: readonly {
    readonly path: string;
    readonly status: string;
    readonly added: number | null;
    readonly removed: number | null;
  }[];
  readonly patch: string;
  /** Why there is no diff. */
  readonly problem?: string;
}
