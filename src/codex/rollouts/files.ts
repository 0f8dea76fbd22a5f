import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Decompress } from 'fzstd';
import { codeOf } from '../../base/errors.ts';
import { fieldsOf, numberOf, stringOf } from '../../base/fields.ts';
import { firstCharacters } from '../../base/text.ts';
import { readSource } from '../catalog-entry.ts';
import { messageIn } from './messages.ts';
import { isOlderThan, parseRecord, type RolloutRecord, timeOf } from './record.ts';

export interface RolloutFile {
  readonly threadId: string;
  readonly path: string;
  readonly archived: boolean;
}

export interface RolloutHead {
  readonly id: string;
  readonly cwd?: string;
  readonly createdAt?: number;
  readonly cliVersion?: string;
  readonly provider?: string;
  /** Such as `cli`, `exec`, `vscode` or `subagent`. */
  readonly source?: string;
  readonly parentId?: string;
  /** A subagent's task name, else its nickname. */
  readonly agentName?: string;
  readonly forkedFromId?: string;
  /** The start of the first prompt, and for a subagent of its own first one, where it lies near the start of this file. */
  readonly preview?: string;
  /** The history before this file: the first `end` bytes of another rollout. */
  readonly base?: { readonly rolloutId: string; readonly end?: number; readonly endOrdinal?: number };
  /** Records with a lower ordinal replay the parent. */
  readonly ownFromOrdinal?: number;
  /** The engine indexes its turns. It rebuilds those of an older, legacy thread, and loses some of their items. */
  readonly paginated?: true;
}

/** A revert continues a thread in a new file, whose name adds an id of its own. */
const NAME = /^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([^_.]+)(?:_([^.]+))?\.jsonl(?:\.zst)?$/;
const FOLDERS = ['sessions', 'archived_sessions'];
const HEAD_BYTES = 1024 * 1024;
const PREVIEW_LENGTH = 500;

export const isCompressed = (path: string) => path.endsWith('.zst');
export const isContinuation = (path: string) => NAME.exec(basename(path))?.[2] !== undefined;

/** Codex goes on naming the plain file after it has compressed it, and expands it again on a resume. */
export function locateRollout(path: string): string | undefined {
  const plain = path.replace(/\.zst$/, '');
  return [plain, `${plain}.zst`].find((each) => existsSync(each));
}

/** One file for each thread: the one that it continues in. */
export function listRollouts(home: string): RolloutFile[] {
  const newest = newestBy(home, ({ threadId }) => threadId);
  return Array.from(newest.values(), ({ threadId, path, archived }) => ({ threadId, path, archived }));
}

/** Also the files that a revert has left behind, each once, by the id that `rolloutIdOf` gives. */
export const listEveryRollout = (home: string): ReadonlyMap<string, RolloutFile> =>
  newestBy(home, ({ threadId, continuation }) => continuation || threadId);

function newestBy(home: string, keyOf: (file: NamedFile) => string): Map<string, NamedFile> {
  const newest = new Map<string, NamedFile>();
  for (const file of everyFile(home)) {
    const other = newest.get(keyOf(file));
    if (!other || supersedes(file, other)) newest.set(keyOf(file), file);
  }
  return newest;
}

/** The file that a `history_base` names. */
export function findRollout(home: string, rolloutId: string): string | undefined {
  const file = everyFile(home).find(({ threadId, continuation }) => (continuation || threadId) === rolloutId);
  return file && locateRollout(file.path);
}

/** The id by which `findRollout` finds this file again after it has moved. */
export function rolloutIdOf(path: string): string | undefined {
  const [, threadId, continuation] = NAME.exec(basename(path)) ?? [];
  return continuation ?? threadId;
}

export const threadIdIn = (path: string) => NAME.exec(basename(path))?.[1];

/** The Codex home that a rollout lies in, or else its own folder. */
export function homeOf(path: string): string {
  const folder = dirname(resolve(path));
  for (let at = folder; at !== dirname(at); at = dirname(at)) if (FOLDERS.includes(basename(at))) return dirname(at);
  return folder;
}

interface NamedFile extends RolloutFile {
  readonly continuation: string;
}

/** Continuation ids sort by time. The time in a name does not, since it is local. */
function supersedes(file: NamedFile, other: NamedFile): boolean {
  if (file.continuation !== other.continuation) return file.continuation > other.continuation;
  return file.archived === other.archived ? isCompressed(other.path) : other.archived;
}

function everyFile(home: string): NamedFile[] {
  const files: NamedFile[] = [];
  const walk = (folder: string, archived: boolean, depth: number) => {
    for (const name of namesIn(folder)) {
      const [, threadId, continuation = ''] = NAME.exec(name) ?? [];
      if (threadId) files.push({ threadId, path: folder + sep + name, archived, continuation });
      else if (depth < 3) walk(folder + sep + name, archived, depth + 1);
    }
  };
  for (const folder of FOLDERS) walk(join(home, folder), folder !== 'sessions', 0);
  return files;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) return [];
    throw error;
  }
}

/** Who a rollout belongs to. Missing where the file is gone, cannot be read or has no header. */
export function readRolloutHead(path: string): RolloutHead | undefined {
  let head: RolloutHead | undefined;
  let isOlderTurn = false;
  try {
    for (const line of firstLines(locateRollout(path) ?? path)) {
      const record = parseRecord(line);
      if (typeof record === 'string') continue;
      // A replayed parent and the desktop app both repeat the header. The first is the identity.
      if (record.type === 'session_meta') head ??= headOf(record);
      isOlderTurn = isOlderThan(stringOf(record.payload.turn_id), head?.id) ?? isOlderTurn;
      const isReplay = isOlderTurn || (record.ordinal ?? Infinity) < (head?.ownFromOrdinal ?? 0);
      const message = head?.parentId && isReplay ? undefined : messageIn(record);
      if (message?.kind === 'user') return head && { ...head, preview: startOf(message.text) };
    }
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
  }
  return head;
}

const startOf = (text: string) => firstCharacters(text.trim(), PREVIEW_LENGTH);

export function headOf({ payload, at }: RolloutRecord): RolloutHead | undefined {
  const id = stringOf(payload.id);
  if (!id) return undefined;
  const source = fieldsOf(payload.source);
  const spawn = fieldsOf(fieldsOf(source.subagent).thread_spawn);
  const base = fieldsOf(payload.history_base);
  const rolloutId = stringOf(base.thread_id);
  return {
    id,
    cwd: stringOf(payload.cwd),
    createdAt: timeOf(payload.timestamp) ?? at,
    cliVersion: stringOf(payload.cli_version),
    provider: stringOf(payload.model_provider),
    source: stringOf(payload.source) ?? Object.keys(source)[0],
    parentId: stringOf(payload.parent_thread_id) ?? stringOf(spawn.parent_thread_id),
    agentName: stringOf(readSource(payload.source).agentName),
    forkedFromId: stringOf(payload.forked_from_id),
    base: rolloutId
      ? { rolloutId, end: numberOf(base.end_byte_offset), endOrdinal: numberOf(base.end_ordinal_exclusive) }
      : undefined,
    ownFromOrdinal: numberOf(payload.subagent_history_start_ordinal),
    paginated: payload.history_mode === 'paginated' || undefined,
  };
}

function* firstLines(path: string): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    let rest = Buffer.alloc(0);
    let size = 0;
    const add = (bytes: Uint8Array) => {
      if (size < HEAD_BYTES) rest = Buffer.concat([rest, bytes]);
      size += bytes.length;
    };
    const zstd = isCompressed(path) ? new Decompress(add) : undefined;
    while (size < HEAD_BYTES) {
      const chunk = Buffer.allocUnsafe(zstd ? 4096 : 65_536);
      const length = readSync(file, chunk);
      if (length === 0) break;
      if (zstd) zstd.push(chunk.subarray(0, length));
      else add(chunk.subarray(0, length));
      for (let end = rest.indexOf(10); end >= 0; end = rest.indexOf(10)) {
        yield rest.subarray(0, end);
        rest = rest.subarray(end + 1);
      }
    }
    yield rest;
  } finally {
    closeSync(file);
  }
}
