import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { fieldsOf, parseFields } from '../../base/fields.ts';
import { listFolder, makePrivateFolder, writeRecord } from '../../base/files.ts';
import { threadIdIn } from '../../codex/exec-events.ts';
import type { Installation } from '../../codex/installation.ts';
import { recordsFolder } from '../../codex/records-folder.ts';
import { isRunning, type ProcessMark } from './run-process.ts';

const FORMAT_VERSION = 1;
const RUN_ID = /^run-[\da-f]{8}$/;
const KEPT_RUNS = 200;
const KEPT_MS = 30 * 24 * 3_600_000;
/** However many runs follow it, whoever started one has this long to read its result. */
const KEPT_AT_LEAST_MS = 24 * 3_600_000;
const HEAD_BYTES = 256;

/** What is known when a run starts. How it goes on is read from the process and from what that writes. */
export interface RunRecord {
  readonly runId: string;
  /** The thread that was resumed. A new thread's id is in the run's output. */
  readonly resumed: string | null;
  readonly cwd: string;
  readonly promptStart: string;
  readonly startedAt: number;
  readonly process: ProcessMark;
  /** The names of the provider's keys that were set, but not passed on. */
  readonly withheld: readonly string[];
  readonly cancelledAt?: number;
}

/** The runs of one Codex home: a folder for each, with its record and its three standard streams. */
export class RunStore {
  readonly folder: string;
  readonly installation: Installation;

  constructor(installation: Installation) {
    this.installation = installation;
    this.folder = recordsFolder(installation, 'runs');
  }

  file(runId: string, name: 'run.json' | 'stdin' | 'stdout' | 'stderr'): string {
    return join(this.folder, runId, name);
  }

  ids(): string[] {
    return listFolder(this.folder).filter((name) => RUN_ID.test(name));
  }

  /** Newest first. */
  list(): RunRecord[] {
    return this.ids()
      .flatMap((runId) => this.read(runId) ?? [])
      .sort((a, b) => b.startedAt - a.startedAt);
  }

  /** Nothing for a record that is missing, damaged or of another version. */
  read(runId: string): RunRecord | undefined {
    const fields = RUN_ID.test(runId)
      ? parseFields(attempt(() => readFileSync(this.file(runId, 'run.json'), 'utf8')) ?? '')
      : {};
    const { pid, start } = fieldsOf(fields?.process);
    const isWhole =
      fields?.formatVersion === FORMAT_VERSION &&
      fields.runId === runId &&
      (fields.resumed === null || typeof fields.resumed === 'string') &&
      [fields.cwd, fields.promptStart, start].every((value) => typeof value === 'string') &&
      [fields.startedAt, pid].every((value) => Number.isSafeInteger(value) && Number(value) > 0) &&
      Array.isArray(fields.withheld);
    return isWhole ? (fields as unknown as RunRecord) : undefined;
  }

  write(record: RunRecord): void {
    writeRecord(this.file(record.runId, 'run.json'), { formatVersion: FORMAT_VERSION, ...record });
  }

  /** Saves a message that was not sent, and gives the file. The same text is saved once. */
  keepUnsent(message: string): string {
    const path = join(this.folder, 'unsent', `${createHash('sha256').update(message).digest('hex').slice(0, 12)}.txt`);
    makePrivateFolder(dirname(path));
    writeFileSync(path, message, { mode: 0o600 });
    return path;
  }

  remove(runId: string): void {
    rmSync(join(this.folder, runId), { recursive: true, force: true });
  }

  /** Null until the engine has made the new thread. */
  threadOf({ runId, resumed }: RunRecord): string | null {
    return resumed ?? threadIdIn(attempt(() => readHead(this.file(runId, 'stdout'))) ?? '') ?? null;
  }

  /** Removes the ended runs that are old or many runs back. Their threads keep all that was said. */
  prune(now = Date.now()): void {
    const ageOf = (path: string) => now - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const unsent = join(this.folder, 'unsent');
    for (const name of listFolder(unsent))
      if (ageOf(join(unsent, name)) > KEPT_MS) rmSync(join(unsent, name), { force: true });
    for (const [place, { runId, process }] of this.list().entries()) {
      const keptMs = place < KEPT_RUNS ? KEPT_MS : KEPT_AT_LEAST_MS;
      if (ageOf(this.file(runId, 'stdout')) > keptMs && !isRunning(process)) this.remove(runId);
    }
  }
}

/** The runs whose process is alive, once their thread is known. */
export function liveRuns(installation: Installation): { runId: string; threadId: string }[] {
  const store = new RunStore(installation);
  return store.list().flatMap((record) => {
    const threadId = isRunning(record.process) && store.threadOf(record);
    return threadId ? [{ runId: record.runId, threadId }] : [];
  });
}

function readHead(path: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    return head.toString('utf8', 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}
