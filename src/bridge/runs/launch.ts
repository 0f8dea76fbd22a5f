import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { isRefusedIn } from '../../base/storage.ts';
import { hookArguments } from '../../codex/checkpoint-hook.ts';
import { type ExecSettings, execArguments } from '../../codex/exec-arguments.ts';
import { execEnv, withheldKeys } from '../../codex/exec-env.ts';
import type { Installation } from '../../codex/installation.ts';
import { markOf } from './run-process.ts';
import { type RunRecord, RunStore } from './run-store.ts';

const PROMPT_START = /^.{0,120}/su;
/**
 * Waits until this process closes descriptor 3 or dies, and becomes the engine only if the run has its record by then.
 * So no run goes on that nobody could see or cancel.
 */
const ONCE_RECORDED = 'read -r line <&3; [ -f "$0" ] && exec "$@" 3<&-';

export interface Launch {
  readonly executable: string;
  readonly message: string;
  readonly threadId?: string;
  readonly settings: ExecSettings;
}

/** Starts `codex exec` with a session of its own and files for its streams, so that it needs nothing of this process. */
export async function launch(installation: Installation, { executable, message, threadId, settings }: Launch) {
  const store = new RunStore(installation);
  const runId = `run-${randomBytes(4).toString('hex')}`;
  const stdin = store.file(runId, 'stdin');
  const stdio: number[] = [];
  let child: ReturnType<typeof spawn> | undefined;
  mkdirSync(dirname(stdin), { mode: 0o700 });
  try {
    // The engine drops one leading BOM, so a message that begins with one gets another.
    writeFileSync(stdin, message.replace(/^\ufeff/, '$&$&'), { mode: 0o600 });
    stdio.push(openSync(stdin, 'r'));
    for (const name of ['stdout', 'stderr'] as const) stdio.push(openSync(store.file(runId, name), 'a', 0o600));
    const { cwd } = settings;
    child = spawn(
      '/bin/sh',
      [
        '-c',
        ONCE_RECORDED,
        store.file(runId, 'run.json'),
        executable,
        ...execArguments(settings, threadId, hookArguments(installation)),
      ],
      {
        cwd,
        env: execEnv(installation),
        stdio: [...stdio, 'pipe'],
        detached: true,
      },
    );
    if (!child.pid) throw (await once(child, 'error'))[0];
    child.unref();
    const record: RunRecord = {
      runId,
      resumed: threadId ?? null,
      cwd,
      promptStart: PROMPT_START.exec(message.trim())?.[0].replace(/\s+/g, ' ') ?? '',
      startedAt: Date.now(),
      process: markOf(child.pid),
      withheld: withheldKeys(installation),
    };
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
