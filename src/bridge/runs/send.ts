import { randomUUID } from 'node:crypto';
import { needFolder } from '../../base/files.ts';
import { resolvePath } from '../../base/paths.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import type { ExecSettings } from '../../codex/exec-arguments.ts';
import { execEnv, providerOf } from '../../codex/exec-env.ts';
import { readOwnSettings } from '../../codex/exec-resume.ts';
import { findExecutable } from '../../codex/executable.ts';
import type { Installation } from '../../codex/installation.ts';
import { checkMessage } from '../../thread/message.ts';
import { startInbox } from '../inbox/seen.ts';
import { withLock } from '../lock.ts';
import type { Caller } from '../operations/operation.ts';
import { resolveThread } from '../threads/stored.ts';
import { createWorktree } from '../worktrees/create.ts';
import { launch } from './launch.ts';
import { checkFree, checkResumable, secondWriter, withMessageKept } from './refusals.ts';
import { type Run, RunReader } from './run-reader.ts';
import { RunStore } from './run-store.ts';
import { follow } from './runs.ts';

const START_WAIT_MS = 20_000;
const STORE_WAIT_MS = 3000;
const MAX_WAIT_MS = 900_000;
const RUNS_LOCK = { code: 'runs', what: 'the list of runs' };

/** An empty string leaves a choice unset. */
export interface RunRequest {
  readonly message: string;
  /** An id, a name or an id prefix. Without one, the run starts a new thread. */
  readonly threadId?: string;
  readonly cwd?: string;
  readonly model?: string;
  readonly approvalPolicy?: string;
  readonly sandboxMode?: string;
  /** How long to wait for the end, within the maxWaitMs setting. */
  readonly waitMs?: number;
}

/** Starts one headless turn. It returns no sooner than the engine has taken the prompt, or has failed to. */
export async function startRun(installation: Installation, request: RunRequest, caller: Caller = {}): Promise<Run> {
  checkMessage(request.message);
  try {
    return await start(installation, request, caller);
  } catch (error) {
    throw withMessageKept(installation, request.message, error, 'Nothing was sent.');
  }
}

/** Starts the same prompt in a new worktree for each of `models`. One that is missing is the request's own. */
export async function startInWorktrees(
  installation: Installation,
  request: RunRequest,
  models: readonly (string | undefined)[],
  caller: Caller,
) {
  const { message: prompt } = request;
  checkMessage(prompt);
  const attempts = models.length > 1 ? randomUUID() : undefined;
  const made = [];
  try {
    const cwd = chooseFolder(installation, request.cwd);
    for (const model of models)
      made.push({ model, ...(await createWorktree(installation, { cwd, prompt, attempts }, caller)) });
  } catch (error) {
    throw withMessageKept(installation, prompt, error, 'Nothing was sent.');
  }
  const runs = await Promise.all(
    made.map(({ cwd, model = request.model }) => startRun(installation, { ...request, cwd, model }, caller)),
  );
  return { runs, warnings: made[0]?.warnings ?? [] };
}

async function start(installation: Installation, request: RunRequest, caller: Caller): Promise<Run> {
  const { home } = installation;
  const { message } = request;
  const store = new RunStore(installation);
  startInbox(installation);
  const thread = request.threadId ? resolveThread(home, request.threadId) : undefined;
  if (thread) checkResumable(installation, thread);
  const [settings, { path: executable }] = await Promise.all([
    chooseSettings(installation, request, thread),
    findExecutable(installation),
  ]);
  // The engine takes its own lock only some time after it starts, so two sends take turns here.
  const record = await withLock(store.folder, RUNS_LOCK, async () => {
    if (thread) await checkFree(installation, thread.id);
    store.prune();
    caller.signal?.throwIfAborted();
    return launch(installation, { executable, message, threadId: thread?.id, settings });
  });

  const reader = new RunReader(store, record);
  const { envKey } = providerOf(home, settings.provider);
  // The engine misses a key only after the turn has begun.
  const isDoomed = envKey !== undefined && !execEnv(installation)[envKey];
  const waitMs = Math.min(request.waitMs ?? 0, installation.settings.maxWaitMs ?? MAX_WAIT_MS);
  const listener = waitMs > 0 ? caller : { signal: caller.signal };
  const started = await follow(reader, START_WAIT_MS, listener, () => reader.began && !isDoomed);
  if (thread && !reader.began && started.error?.includes('already has an active writer')) {
    store.remove(record.runId);
    throw secondWriter(thread.id);
  }
  // A new thread's id is of no use to the next command until the thread is stored.
  const isStored = ({ threadId }: Run) => readIndexEntry(home, threadId ?? '') !== undefined;
  if (!thread) await follow(reader, STORE_WAIT_MS, listener, isStored);
  return follow(reader, record.startedAt + waitMs - Date.now(), listener);
}

async function chooseSettings(installation: Installation, request: RunRequest, thread?: CatalogEntry) {
  const { home, settings } = installation;
  const own = thread ? await readOwnSettings(home, thread.path) : {};
  const mode = request.sandboxMode || settings.sandboxMode;
  const keepsModel = !request.model || request.model === own.model;
  return {
    cwd: chooseFolder(installation, request.cwd, own.cwd ?? thread?.cwd),
    approvalPolicy: request.approvalPolicy || settings.approvalPolicy || 'never',
    model: request.model || own.model || thread?.model || undefined,
    provider: providerOf(home, own.provider ?? thread?.provider).override,
    // Another model may not have this effort.
    effort: keepsModel ? own.effort : undefined,
    sandbox: mode && mode !== own.sandbox?.mode ? { mode } : own.sandbox,
  } satisfies ExecSettings;
}

function chooseFolder({ env, settings }: Installation, named?: string, own?: string): string {
  const choices = [
    [named, 'Check the path.'],
    [own, "It is the thread's own folder: put it back, or name another with cwd (--cwd)."],
    [settings.defaultCwd, 'Correct the defaultCwd setting.'],
  ];
  const [path = '.', remedy = 'Name a folder with cwd (--cwd).'] = choices.find(([choice]) => choice) ?? [];
  return needFolder(resolvePath(path, env), remedy);
}
