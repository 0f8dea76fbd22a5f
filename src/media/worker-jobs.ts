// The worker's side of worker-process.ts.
import { createContext, Script } from 'node:vm';

const context = createContext();
const CALL = new Script('work()');

/** Ends a loop even when codexy has been killed, and so cannot replace this process. */
export function within<Value>(timeout: number, work: () => Value): Value {
  context.work = work;
  return CALL.runInContext(context, { timeout });
}

export function answerJobs<Job>(answer: (job: Job) => Promise<object>): void {
  process.on('message', async (job: Job) => process.send?.(await answer(job)));
  // An ordinary exit would wait for the rasteriser.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.send?.({ ready: true });
}
