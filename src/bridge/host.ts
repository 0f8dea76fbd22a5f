// The one door to Codex, its files and git. Only plain data crosses it, so a host may as well be in another process.
import type * as z from 'zod';
import type { Readable } from '../base/store.ts';
import type { LinkState } from './link.ts';
import type { Caller, Operation } from './operations/operation.ts';
import type { TABLE } from './table.ts';

type Table = typeof TABLE;
export type RowName = keyof Table;
type Code<Name extends RowName> = Awaited<ReturnType<Table[Name]['load']>>;
type Having<Traits> = { [Name in RowName]: Table[Name] extends Traits ? Name : never }[RowName];
type FeedName = Having<{ isFeed: true }>;
/** The rows that work on the installation, and those that work on the feed `On`. */
type Reachable<On> = Exclude<RowName, Having<{ on: string }>> | Having<{ on: On }>;

export type InputOf<Name extends RowName> =
  Code<Name> extends Operation<infer Input, infer _>
    ? z.input<Input>
    : Code<Name> extends (subject: never, input: infer Input, caller: never) => unknown
      ? Input
      : never;
export type OutputOf<Name extends RowName> =
  Code<Name> extends { run(...given: never): infer Output } | ((...given: never) => infer Output)
    ? Awaited<Output>
    : never;
export type StateOf<Name extends FeedName> = OutputOf<Name> extends { state: Readable<infer State> } ? State : never;

type Given<Name extends RowName> =
  unknown extends InputOf<Name> ? [input?: object, caller?: Caller] : [input: InputOf<Name>, caller?: Caller];

/** Another machine. All but its name is known once it has answered. Its paths name no file of this one. */
export interface Far {
  readonly name: string;
  readonly home: string;
  /** Where a new thread works. */
  readonly folder: string;
  /** Of its codexy. */
  readonly version?: string;
}

export interface FarHost extends Host {
  readonly far: Far;
  readonly link: Readable<LinkState>;
  /** Unless connected. With `mayAsk`, ssh can ask at the terminal. */
  connect(mayAsk?: boolean): Promise<void>;
  close(): void;
}

export interface Host<On = never> {
  readonly far?: Far;
  /** The rows that it lacks, each with the reason. */
  readonly missing: Readonly<Partial<Record<RowName, string>>>;
  /** What it changes in its own feed is there when it settles. */
  call<Name extends Exclude<Reachable<On>, FeedName>>(operation: Name, ...given: Given<Name>): Promise<OutputOf<Name>>;
  watch<Name extends Reachable<On> & FeedName>(feed: Name, ...given: Given<Name>): Promise<Feed<Name>>;
}

/**
 * A state that is kept up until it is closed, and a host for the rows that work on it. A state is never changed in
 * place, and its unchanged parts keep their identity. A listener may miss a state that lasted only a moment.
 */
export type Feed<Name extends FeedName> = Readable<StateOf<Name>> &
  Host<Name extends 'subagentTrajectory' ? 'trajectory' : Name> & { close(): void };

/** A host whose rows are not told apart, for code that only passes calls on. */
export interface AnyHost {
  readonly far?: Far;
  readonly missing: Readonly<Record<string, string | undefined>>;
  call(row: string, input?: unknown, caller?: Caller): Promise<unknown>;
  watch(row: string, input?: unknown): Promise<AnyFeed>;
}
export type AnyFeed = AnyHost & Readable<unknown> & { close(): void };

export type ChatFeed = Feed<'chat'>;
export type TasksFeed = Feed<'tasks'>;
export type TrajectoryFeed = Feed<'trajectory'>;
