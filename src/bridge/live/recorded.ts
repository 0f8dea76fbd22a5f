import { readTail } from '../../codex/rollouts/read.ts';
import type { Thread } from '../../thread/model.ts';

const PAGE_BYTES = 32 * 1024;
const MOST_BYTES = 4 * 1024 * 1024;

/** The end of a thread as its rollout has it, going back until `isEnough`, for a few megabytes at most. */
export async function readRecorded(home: string, path: string, isEnough: (thread: Thread) => boolean): Promise<Thread> {
  const reading = await readTail(path, { bytes: PAGE_BYTES, home });
  for (let size = PAGE_BYTES; reading.earlier && size < MOST_BYTES && !isEnough(reading.thread); size *= 2) {
    await reading.readEarlier({ bytes: size });
  }
  return reading.thread;
}
