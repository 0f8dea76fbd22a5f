import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, copyFileSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { codexyHome, packageFile } from '../../base/paths.ts';
import { isRefusedIn } from '../../base/storage.ts';
import { hookArguments } from '../../codex/checkpoint-hook.ts';
import { type ExecSettings, execArguments } from '../../codex/exec-arguments.ts';
import { execEnv, withheldKeys } from '../../codex/exec-env.ts';
import { markOf } from './run-process.ts';
import type { RunRecord, RunStore } from './run-store.ts';

const PROMPT_START = /^.{0,120}/su;
/**
 * Waits until this process closes descriptor 3 or dies, and starts the engine only if the run has its record by then.
 * So no run goes on that nobody could see or cancel. However the engine ends, `after-run` follows where it is named.
 * The shell then stands for the run, so a watcher kills the engine if the shell is killed.
 */
const SCRIPT = `read -r line <&3; [ -f "$0" ] || exit; exec 3<&-
node=$1 after=$2 given=$3; shift 3
[ -n "$given" ] || exec "$@"
trap : INT
if mkfifo "$0.alive" 2>/dev/null; then (read -r line <"$0.alive" || kill -s KILL 0) & exec 4>"$0.alive"; rm "$0.alive"; fi
"$@" 4>&-; (echo >&4) 2>/dev/null; exec "$node" "$after" "$given" </dev/null >/dev/null`;

export interface Launch extends Pick<RunRecord, 'owed' | 'usageBefore'> {
  readonly executable: string;
  readonly message: string;
  readonly threadId?: string;
  readonly settings: ExecSettings;
  readonly outputSchema?: object;
}

/** What both kinds of run record at their start. */
export function newRecord({ message, threadId, settings, owed, usageBefore, outputSchema }: Launch) {
  return {
    runId: `run-${randomBytes(4).toString('hex')}`,
    resumed: threadId ?? null,
    cwd: settings.cwd,
    promptStart: PROMPT_START.exec(message.trim())?.[0].replace(/\s+/g, ' ') ?? '',
    startedAt: Date.now(),
    owed,
    usageBefore,
    hasSchema: outputSchema && true,
  };
}

/** Starts `codex exec` with a session of its own and files for its streams, so that it needs nothing of this process. */
export async function launch(store: RunStore, given: Launch): Promise<RunRecord> {
  const { installation } = store;
  const { executable, message, threadId, outputSchema, owed } = given;
  const begun = newRecord(given);
  const { runId, cwd } = begun;
  const stdin = store.file(runId, 'stdin');
  const stdio: number[] = [];
  let child: ReturnType<typeof spawn> | undefined;
  mkdirSync(dirname(stdin), { mode: 0o700 });
  try {
    // The engine drops one leading BOM, so a message that begins with one gets another.
    writeFileSync(stdin, message.replace(/^\ufeff/, '$&$&'), { mode: 0o600 });
    stdio.push(openSync(stdin, 'r'));
    for (const name of ['stdout', 'stderr'] as const) stdio.push(openSync(store.file(runId, name), 'a', 0o600));
    const schemaFile = outputSchema && store.file(runId, 'schema.json');
    if (schemaFile) writeFileSync(schemaFile, JSON.stringify(outputSchema), { mode: 0o600 });
    const images = given.settings.images?.map((path, at) => withoutComma(path, join(dirname(stdin), `image-${at}`)));
    const words = execArguments({ ...given.settings, images, schemaFile }, threadId, hookArguments(installation));
    const { home, env } = installation;
    const after = owed ? JSON.stringify({ home, codexyHome: codexyHome(env), settings: { executable }, runId }) : '';
    const shell = ['-c', SCRIPT, store.file(runId, 'run.json'), process.execPath, packageFile('dist/after-run.cjs')];
    child = spawn('/bin/sh', [...shell, after, executable, ...words], {
      cwd,
      env: execEnv(installation),
      stdio: [...stdio, 'pipe'],
      detached: true,
    });
    if (!child.pid) throw (await once(child, 'error'))[0];
    child.unref();
    const record = { ...begun, process: markOf(child.pid), withheld: withheldKeys(installation) };
    store.write(record);
    return record;
  } catch (cause) {
    store.remove(runId);
    if (isRefusedIn(store.folder, cause)) throw cause;
    const problem = `The run did not start: ${messageOf(cause)}.`;
    throw new CodexyError('run_not_started', problem, 'Correct that and send again.', { cause });
  } finally {
    child?.stdio[3]?.destroy();
    for (const descriptor of stdio) closeSync(descriptor);
  }
}

/** The engine reads the flag as a list. */
function withoutComma(image: string, stem: string): string {
  if (!image.includes(',')) return image;
  const copy = stem + extname(image);
  copyFileSync(image, copy);
  return copy;
}
