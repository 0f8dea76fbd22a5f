// Acting on the running turn of a task that no window of ours need have open.

import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { checkMessage } from '../../thread/message.ts';
import { isRunning } from '../../thread/task.ts';
import { interruptInServer, withConversation } from '../chat/sender.ts';
import { readPresence } from '../inspect/presence.ts';
import type { Caller } from '../operations/operation.ts';
import { withMessageKept } from '../runs/refusals.ts';
import { RunStore } from '../runs/run-store.ts';

async function presenceOf(installation: Installation, threadId: string) {
  const presence = (await readPresence(installation, [threadId]))(threadId);
  if (!presence.held || presence.loaded || presence.runId) return presence;
  throw new CodexyError('thread_held', 'Another Codex process has this task open.', 'Steer or stop it there.');
}

/** Stops the running turn and its commands. Says whether there was one. */
export async function interruptTask(installation: Installation, threadId: string): Promise<boolean> {
  const { runId, loaded } = await presenceOf(installation, threadId);
  if (runId) return (await (await import('../runs/runs.ts')).cancelRun(installation, runId)).status === 'cancelled';
  return isRunning(loaded) && interruptInServer(installation, threadId);
}

interface Steer {
  readonly threadId: string;
  readonly message: string;
  readonly waitMs: number;
}

/** Codex reads a message between two steps, and drops one that is unread at an interrupt. So that one is saved too. */
export async function steerTask(installation: Installation, { threadId, message, waitMs }: Steer, { signal }: Caller) {
  checkMessage(message);
  try {
    await needSteerable(installation, threadId);
    const delivered = await withConversation(installation, { threadId }, (sender) => {
      const settled = new AbortController();
      const ending = AbortSignal.any([settled.signal, ...(signal ? [signal] : [])]);
      return new Promise<boolean>((resolve, reject) => {
        const progress = (step: string) => {
          const giveUp = () => resolve(false);
          if (step === 'accepted') sleep(Math.min(waitMs, 2 ** 31 - 1), 0, { signal: ending }).then(giveUp, giveUp);
        };
        sender
          .send({ text: message }, { signal, progress })
          .then(() => resolve(true), reject)
          .finally(() => settled.abort());
      });
    });
    return { delivered, keptIn: delivered ? null : new RunStore(installation).keepUnsent(message) };
  } catch (error) {
    throw withMessageKept(installation, message, error);
  }
}

async function needSteerable(installation: Installation, threadId: string): Promise<void> {
  const { runId, loaded } = await presenceOf(installation, threadId);
  if (runId) {
    throw new CodexyError(
      'thread_held',
      `The run ${runId} has a process of its own, which takes no message.`,
      'Queue it with a wait. A run that is sent with the approval policy on-request can be steered.',
    );
  }
  if (!isRunning(loaded))
    throw new CodexyError('not_running', `Thread ${threadId} has no running turn.`, 'Start one with send or queue.');
}
