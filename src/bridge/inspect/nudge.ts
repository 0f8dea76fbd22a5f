import { CodexyError } from '../../base/errors.ts';
import { cut } from '../../base/text.ts';
import type { Installation } from '../../codex/installation.ts';
import type { Presence } from '../../thread/task.ts';
import type { Caller } from '../operations/operation.ts';

const MESSAGE = 'Continue working on the active goal. If something stops you, say what it is.';

/** Resumes a stalled thread with one fixed message. One that cannot be resumed does not keep the others from it. */
export async function nudgeThread(installation: Installation, threadId: string, { held }: Presence, caller: Caller) {
  if (held) return { nudged: false, nudge: 'not sent: another process has it open; use codex_queue or `codexy queue`' };
  if (held === undefined) return { nudged: false, nudge: 'not sent: another process may have it open' };
  const { startRun } = await import('../runs/send.ts');
  const waitMs = installation.settings.nudgeWaitMs ?? 15_000;
  try {
    const { runId, status, error } = await startRun(installation, { message: MESSAGE, threadId, waitMs }, caller);
    const nudge = cut(`run ${runId} ${status}${error ? `: ${error}` : ''}`, 400);
    return { nudged: status !== 'failed', nudge, runId };
  } catch (error) {
    if (!(error instanceof CodexyError)) throw error;
    return { nudged: false, nudge: `not sent: ${error.message}` };
  }
}
