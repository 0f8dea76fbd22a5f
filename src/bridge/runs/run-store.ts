import { closeSync, existsSync, openSync, readFileSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { fieldsOf, parseFields } from '../../base/fields.ts';
import { listFolder, makePrivateFolder, writeRecord } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { DAY_MS } from '../../base/text.ts';
import { type ExecUsage, threadIdIn } from '../../codex/exec-events.ts';
import type { Installation } from '../../codex/installation.ts';
import { recordsFolder } from '../../codex/records-folder.ts';
import type { ApprovalPolicy } from '../../codex/rollouts/own-settings.ts';
import { isRunning, type ProcessMark } from './run-process.ts';

/** A run in the shared server has version 2: a reader of version 1 would cancel it by ending that server. */
const FORMAT_VERSIONS = [1, 2];
const RUN_ID = /^run-[\da-f]{8}$/;
const KEPT_RUNS = 200;
const KEPT_MS = 30 * DAY_MS;
/** However many runs follow it, whoever started one has this long to read its result. */
const KEPT_AT_LEAST_MS = DAY_MS;
const HEAD_BYTES = 256;

/** What is known when a run starts. How it goes on is read from the process and from what that writes. */
export interface RunRecord {
  readonly runId: string;
  /** The thread that was resumed. A new thread's id is in the run's output. */
  readonly resumed: string | null;
  readonly cwd: string;
  readonly promptStart: string;
  readonly startedAt: number;
  /** The run's own, or for one with a `turn`, the shared server. */
  readonly process: ProcessMark;
  readonly turn?: { readonly threadId: string; readonly id: string; readonly path: string };
  /** How that turn ended, once somebody has read it. */
  readonly ending?: Ending;
  /** The thread's tokens when the run began. */
  readonly usageBefore?: ExecUsage;
  /** The thread is to get this approval policy back, or where none is named, the configured one. */
  readonly owed?: { readonly policy?: ApprovalPolicy };
  /** Its answer was asked to be JSON. */
  readonly hasSchema?: boolean;
  /** The names of the provider's keys that were set, but not passed on. */
  readonly withheld: readonly string[];
  readonly cancelledAt?: number;
}

export interface Ending {
  readonly status: 'completed' | 'failed' | 'cancelled';
  /** Missing where nothing recorded it. */
  readonly at?: number;
  readonly message?: string;
  readonly error?: string;
  readonly usage?: ExecUsage;
}

export type Progress = (text: string) => void;

/** Where a run's course is written down. Each `read` takes in only what is new, and gives nothing while it runs. */
export interface RunSource {
  /** The engine has taken the prompt. */
  readonly began: boolean;
  /** When it last wrote. */
  readonly writtenAt: number;
  readonly threadId: string | null;
  read(progress: Progress): Promise<(Ending & { readonly stderr?: string }) | undefined>;
}

/** The runs of one Codex home: a folder for each, with its record and its three standard streams. */
export class RunStore {
  readonly folder: string;
  readonly installation: Installation;

  constructor(installation: Installation) {
    this.installation = installation;
    this.folder = recordsFolder(installation, 'runs');
  }

  file(runId: string, name: 'run.json' | 'stdin' | 'stdout' | 'stderr' | 'restored' | 'schema.json'): string {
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
      FORMAT_VERSIONS.includes(fields?.formatVersion as number) &&
      fields?.runId === runId &&
      (fields.resumed === null || typeof fields.resumed === 'string') &&
      [fields.cwd, fields.promptStart, start].every((value) => typeof value === 'string') &&
      [fields.startedAt, pid].every((value) => Number.isSafeInteger(value) && Number(value) > 0) &&
      Array.isArray(fields.withheld);
    return isWhole ? (fields as unknown as RunRecord) : undefined;
  }

  write(record: RunRecord): void {
    writeRecord(this.file(record.runId, 'run.json'), { formatVersion: record.turn ? 2 : 1, ...record });
  }

  /** Saves a message that was not sent, and gives the file. The same text is saved once. */
  keepUnsent(message: string): string {
    const path = join(this.folder, 'unsent', `${shortHash(message).slice(0, 12)}.txt`);
    makePrivateFolder(dirname(path));
    writeFileSync(path, message, { mode: 0o600 });
    return path;
  }

  /** Notes that the shared server loaded the thread only to run its queue. */
  noteDelivery(threadId: string): void {
    makePrivateFolder(join(this.folder, 'delivered'));
    writeFileSync(join(this.folder, 'delivered', threadId), '', { mode: 0o600 });
  }

  /** Whether a run or a delivery may be why the shared server has the thread. */
  tookToServer(threadId: string): boolean {
    return existsSync(join(this.folder, 'delivered', threadId)) || this.latestOf(threadId)?.turn !== undefined;
  }

  remove(runId: string): void {
    rmSync(join(this.folder, runId), { recursive: true, force: true });
  }

  /** Null until the engine has made the new thread. */
  threadOf({ runId, resumed, turn }: RunRecord): string | null {
    return resumed ?? turn?.threadId ?? threadIdIn(attempt(() => readHead(this.file(runId, 'stdout'))) ?? '') ?? null;
  }

  latestOf(threadId: string): RunRecord | undefined {
    return this.list().find((record) => this.threadOf(record) === threadId);
  }

  /** Removes the ended runs that are old or many runs back. Their threads keep all that was said. */
  prune(now = Date.now()): void {
    const ageOf = (path: string) => now - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    for (const folder of [join(this.folder, 'unsent'), join(this.folder, 'delivered')])
      for (const name of listFolder(folder))
        if (ageOf(join(folder, name)) > KEPT_MS) rmSync(join(folder, name), { force: true });
    for (const [place, { runId, process, turn, ending }] of this.list().entries()) {
      const keptMs = place < KEPT_RUNS ? KEPT_MS : KEPT_AT_LEAST_MS;
      if (ageOf(this.file(runId, turn ? 'run.json' : 'stdout')) > keptMs && (ending || !isRunning(process)))
        this.remove(runId);
    }
  }
}

/** The runs that have a process of their own, while it is alive and once their thread is known. */
export function liveRuns(installation: Installation): { runId: string; threadId: string }[] {
  const store = new RunStore(installation);
  return store.list().flatMap((record) => {
    const threadId = !record.turn && isRunning(record.process) && store.threadOf(record);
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
