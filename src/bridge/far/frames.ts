// What `codexy serve --stdio` and its client say to each other: a greeting, and then one JSON object on each line.
import type { Failure } from '../../base/errors.ts';
import { LineSplitter } from '../../base/line-splitter.ts';
import type { Caller } from '../operations/operation.ts';
import type { ProcessMark } from '../runs/run-process.ts';
import type { Change } from './changes.ts';

/** It changes only with the frames. A new row needs none, since the greeting lists the rows. */
export const PROTOCOL = 1;
/** What a shell prints before this is skipped. */
export const GREETING = 'codexy-serve ';
/** Room for the largest picture, in base64. */
const MOST_FRAME_BYTES = 256 * 1024 * 1024;
/** The client pings this often, and either side gives up after so many silent beats. A suspend counts as one beat. */
export const BEAT_MS = 5000;

export interface Greeting {
  readonly protocol: number;
  readonly version: string;
  readonly rows: readonly string[];
  /** The user's home folder there, and where a new thread works. */
  readonly home: string;
  readonly folder: string;
  readonly process: ProcessMark;
}

export interface Ask extends Pick<Caller, 'mcp' | 'pageChars' | 'threadId'> {
  readonly id: number;
  readonly row: string;
  /** Its `seen`, if it has one, is the part of a feed's state that the client has already. */
  readonly input?: unknown;
  /** The feed that the row works on. */
  readonly on?: number;
  readonly isFeed?: boolean;
  readonly hears?: boolean;
  readonly streams?: boolean;
}

export type ClientFrame =
  | Ask
  /** Ends a call's wait, or closes a feed. */
  | { readonly stop: number }
  /** The `serve` of a link that broke. Nothing more is read until it has ended, so it can deliver nothing late. */
  | { readonly replaces: ProcessMark }
  | { readonly ping: true };

export interface HostFrame {
  /** A frame without one answers a ping. */
  readonly id?: number;
  readonly change?: Change;
  readonly progress?: string;
  readonly write?: string;
  readonly failure?: Failure & { readonly problem?: string };
  /** The call has ended or the feed is open. */
  readonly done?: true;
  readonly output?: unknown;
}

/** Throws at a line past the limit. */
export async function* linesOf(stream: AsyncIterable<Buffer>, onBytes?: () => void): AsyncGenerator<string> {
  const splitter = new LineSplitter();
  for await (const chunk of stream) {
    onBytes?.();
    yield* splitter.push(chunk);
    if (splitter.heldBytes > MOST_FRAME_BYTES) throw new Error('a frame is over 256 MiB');
  }
}
