import type { Installation } from '../../codex/installation.ts';
import { readPicture } from '../../codex/rollouts/read.ts';
import type { Filter } from '../../trajectory/filter.ts';
import type { Link } from '../../trajectory/link.ts';
import type { Details } from '../../trajectory/model.ts';
import { searchPass, surveyPass } from '../trajectory/pass.ts';
import { openTrajectory, type TrajectorySource } from '../trajectory/source.ts';
import { findSubject } from '../trajectory/subject.ts';
import type { Caller } from './operation.ts';

export const trajectory = (installation: Installation, { thread }: { thread: string }) =>
  openTrajectory(installation, thread);
export const subagentTrajectory = (source: TrajectorySource, { threadId }: { threadId: string }) =>
  source.openThread(threadId);
export const loadEarlierRecords = (source: TrajectorySource) => source.loadEarlier();
export const loadAllRecords = (source: TrajectorySource, _: unknown, { signal }: Caller) => source.loadAll(signal);
export const loadManyRecords = (source: TrajectorySource, _: unknown, { signal }: Caller) =>
  source.loadAll(signal, true);
export const loadLaterRecords = (source: TrajectorySource) => source.loadLater();
export const showLatestRecords = (source: TrajectorySource) => source.showLatest();
export const showRecord = (source: TrajectorySource, { link }: { link: Link }) => source.show(link);
export const readTurnChanges = (source: TrajectorySource, { sectionId }: { sectionId: string }) =>
  source.changes(sectionId);
export const trajectorySurvey = (source: TrajectorySource) => surveyPass(source);
export const trajectorySearch = (source: TrajectorySource, filter: Filter & { skip?: number }) =>
  searchPass(source, filter);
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

/** Gives a whole thread to the caller's `write`, as JSON or in Chrome's trace format. */
export async function writeTrajectory(
  installation: Installation,
  { thread, form }: { thread: string; form: 'json' | 'trace' },
  { write }: Caller,
) {
  const { trajectoryJson, trajectoryTrace } = await import('../trajectory/whole-thread.ts');
  const subject = await findSubject(installation, thread);
  for (const piece of await (form === 'json' ? trajectoryJson : trajectoryTrace)(subject)) await write?.(piece);
}
