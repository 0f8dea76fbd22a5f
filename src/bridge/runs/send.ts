import { randomUUID } from 'node:crypto';
import { messageOf } from '../../base/errors.ts';
import { needFolder } from '../../base/files.ts';
import { checkImage, fileOfImage } from '../../base/kept-images.ts';
import { resolvePath } from '../../base/paths.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import { execEnv, providerOf } from '../../codex/exec-env.ts';
import { findExecutable } from '../../codex/executable.ts';
import { readGoals } from '../../codex/goals.ts';
import type { Installation } from '../../codex/installation.ts';
import { readOwnSettings } from '../../codex/rollouts/own-settings.ts';
import { readUsageBefore } from '../../codex/rollouts/usage-before.ts';
import { checkMessage } from '../../thread/message.ts';
import { startInbox } from '../inbox/seen.ts';
import { withLock } from '../lock.ts';
import type { Caller } from '../operations/operation.ts';
import { resolveThread } from '../threads/stored.ts';
import { createWorktree } from '../worktrees/create.ts';
import { type Launch, launch } from './launch.ts';
import { readOutputSchema } from './output-schema.ts';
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
  readonly name?: string;
  readonly effort?: string;
  readonly image?: readonly string[];
  /** A JSON Schema for the answer, or its file. */
  readonly outputSchema?: string | object;
  /** How long to wait for the end, within the maxWaitMs setting. */
  readonly waitMs?: number;
}

type Sent = Run & { readonly warnings?: string[] };

/** Starts one headless turn. It returns no sooner than the engine has taken the prompt, or has failed to. */
export async function startRun(installation: Installation, request: RunRequest, caller: Caller = {}): Promise<Sent> {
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
  const { message, name } = request;
  checkMessage(message);
  const attempts = models.length > 1 ? randomUUID() : undefined;
  const made = [];
  let checked: Awaited<ReturnType<typeof readAttached>>;
  try {
    checked = await readAttached(installation, request);
    const cwd = chooseFolder(installation, request.cwd);
    for (const model of models)
      made.push({ model, ...(await createWorktree(installation, { cwd, prompt: name || message, attempts }, caller)) });
  } catch (error) {
    throw withMessageKept(installation, message, error, 'Nothing was sent.');
  }
  const runs = await Promise.all(
    made.map(({ cwd, model = request.model }, at) => {
      const own = { cwd, model, name: name && attempts ? `${name} ${at + 1}` : name };
      return startRun(installation, { ...request, ...checked, ...own }, caller);
    }),
  );
  return { runs, warnings: [...(made[0]?.warnings ?? []), ...runs.flatMap(({ warnings = [] }) => warnings)] };
}

async function start(installation: Installation, request: RunRequest, caller: Caller): Promise<Sent> {
  const { home } = installation;
  const store = new RunStore(installation);
  startInbox(installation);
  const thread = request.threadId ? resolveThread(home, request.threadId) : undefined;
  if (thread) checkResumable(installation, thread);
  const [planned, { path: executable }] = await Promise.all([
    plan(store, request, thread),
    findExecutable(installation),
  ]);
  const { settings } = planned;
  // `codex exec` refuses every request for approval, and as it exits it aborts the turn that a goal starts next.
  const hasGoal =
    thread && readGoals(home).goals.some((goal) => goal.threadId === thread.id && goal.status === 'active');
  const needsServer = settings.approvalPolicy !== 'never' || Boolean(hasGoal);
  // The engine takes its own lock only some time after it starts, so two sends take turns here.
  const record = await withLock(store.folder, RUNS_LOCK, async () => {
    const isLoaded = thread && (await checkFree(installation, thread.id, needsServer));
    store.prune();
    caller.signal?.throwIfAborted();
    const given = { ...planned, executable };
    return needsServer || isLoaded
      ? (await import('./launch-in-server.ts')).launchInServer(store, given)
      : launch(store, given);
  });

  const reader = new RunReader(store, record);
  const { envKey } = providerOf(home, settings.provider);
  // The engine misses a key only after the turn has begun.
  const isDoomed = !record.turn && envKey !== undefined && !execEnv(installation)[envKey];
  const waitMs = Math.min(request.waitMs ?? 0, installation.settings.maxWaitMs ?? MAX_WAIT_MS);
  const listener = waitMs > 0 ? caller : { signal: caller.signal };
  const started = await follow(reader, START_WAIT_MS, listener, () => reader.source.began && !isDoomed);
  if (thread && !reader.source.began && started.error?.includes('already has an active writer')) {
    store.remove(record.runId);
    throw secondWriter(thread.id);
  }
  // A new thread's id is of no use to the next command until the thread is stored.
  const isStored = ({ threadId }: Run) => readIndexEntry(home, threadId ?? '') !== undefined;
  const { threadId } = thread ? started : await follow(reader, STORE_WAIT_MS, listener, isStored);
  const warning = request.name && threadId && (await nameThread(installation, threadId, request.name));
  const run = await follow(reader, record.startedAt + waitMs - Date.now(), listener);
  return warning ? { ...run, warnings: [warning] } : run;
}

/** The turn is under way by now, so a failure here is only told. */
async function nameThread(installation: Installation, threadId: string, name: string): Promise<string | undefined> {
  const { renameThread } = await import('../operations/thread-actions.ts');
  return renameThread(installation, { threadId, name }).then(
    () => undefined,
    (error) => `It has no name. ${messageOf(error)}`,
  );
}

async function readAttached({ env }: Installation, request: RunRequest) {
  const image = request.image?.map((path) =>
    path.startsWith('data:') ? fileOfImage(path, env) : resolvePath(path, env),
  );
  for (const path of image ?? []) checkImage(path, 'Check the path.');
  return { image, outputSchema: request.outputSchema ? await readOutputSchema(request.outputSchema, env) : undefined };
}

async function plan(store: RunStore, request: RunRequest, thread?: CatalogEntry): Promise<Omit<Launch, 'executable'>> {
  const { installation } = store;
  const { home, settings } = installation;
  const { image: images, outputSchema } = await readAttached(installation, request);
  const own = thread ? await readOwnSettings(home, thread.path) : {};
  const mode = request.sandboxMode || settings.sandboxMode;
  const keepsModel = !request.model || request.model === own.model;
  const approvalPolicy = request.approvalPolicy || settings.approvalPolicy || 'never';
  const earlier = thread && own.policy === 'never' && (await import('./own-policy.ts')).owingRun(store, thread.id);
  const owed = earlier ? earlier.owed : { policy: own.policy };
  const isKept = owed?.policy === approvalPolicy || (!thread && approvalPolicy !== 'never');
  return {
    message: request.message,
    threadId: thread?.id,
    outputSchema,
    owed: isKept ? undefined : owed,
    usageBefore: thread && (await readUsageBefore(home, thread.path, Infinity)),
    settings: {
      cwd: chooseFolder(installation, request.cwd, own.cwd ?? thread?.cwd),
      approvalPolicy,
      model: request.model || own.model || thread?.model || undefined,
      provider: providerOf(home, own.provider ?? thread?.provider).override,
      // Another model may not have this effort.
      effort: request.effort || (keepsModel ? own.effort : undefined),
      sandbox: mode && mode !== own.sandbox?.mode ? { mode } : own.sandbox,
      images,
    },
  };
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
