import type { Installation } from '../../codex/installation.ts';
import { readPicture } from '../../codex/rollouts/read.ts';
import type { Details } from '../../trajectory/model.ts';
import { openTrajectory, type TrajectorySource } from '../trajectory/source.ts';
import type { Caller } from './operation.ts';

export const trajectory = (installation: Installation, { thread }: { thread: string }) =>
  openTrajectory(installation, thread);
export const subagentTrajectory = (source: TrajectorySource, { threadId }: { threadId: string }) =>
  source.openThread(threadId);
export const loadEarlierRecords = (source: TrajectorySource) => source.loadEarlier();
export const loadAllRecords = (source: TrajectorySource, _: unknown, { signal }: Caller) => source.loadAll(signal);
export const findRecord = (source: TrajectorySource, { itemId }: { itemId: string }) => source.find(itemId);

/** All of a record that is left on disk until it is wanted. Its raw lines can be long, so they come only when asked for. */
export async function readRecord(
  source: TrajectorySource,
  { id, withRaw }: { id: string; withRaw: boolean },
): Promise<Details> {
  const { pictures = [], clipped } = source.record(id).item;
  return {
    raw: withRaw ? await source.raw(id) : '',
    whole: clipped ? await source.whole(id) : undefined,
    pictures: await Promise.all(pictures.map(async (picture) => (await readPicture(picture)) ?? null)),
  };
}
