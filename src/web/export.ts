// One HTML file with everything in it: the page, the thread, its raw records, pictures and diffs, and its subagents.

import { CodexyError, messageOf } from '../base/errors.ts';
import type { TrajectoryFeed } from '../bridge/host.ts';
import type { Trajectory } from '../trajectory/model.ts';
import { pageDocument } from './document.ts';
import { FigureDrawer } from './figures.ts';
import { ROOT_THREAD, subagentsOf } from './protocol.ts';

/** A browser has to hold the whole file as one string, and again as objects. */
const MAX_EXPORT_BYTES = 200_000_000;

export async function trajectoryHtml(root: TrajectoryFeed, maxBytes = MAX_EXPORT_BYTES): Promise<string> {
  const threads: string[] = [];
  const seen = new Set([root.get().thread.id]);
  const drawer = new FigureDrawer();
  let room = maxBytes;

  function needRoom(bytes: number): void {
    if (bytes <= room) return;
    const problem = `This thread is too large for one HTML file, which holds at most ${maxBytes / 1e6} MB.`;
    throw new CodexyError('export_too_large', problem, 'Use --web, which loads it a page at a time.');
  }

  function spend(value: unknown): string {
    const json = JSON.stringify(value);
    // Each `<` is written as an escape of six characters.
    const bytes = Buffer.byteLength(json) + 5 * (json.split('<').length - 1);
    needRoom(bytes);
    room -= bytes;
    return json;
  }

  async function add(key: string, source: TrajectoryFeed): Promise<void> {
    needRoom(lastOffset(source.get()));
    await source.call('loadAllRecords');
    const trajectory = { ...source.get(), live: false };
    const json = spend(trajectory);
    const details: string[] = [];
    const figures: string[] = [];
    for (const record of trajectory.sections.flatMap(({ records }) => records)) {
      const read = await source.call('readRecord', { id: record.id, withRaw: true });
      details.push(spend([record.id, read]));
      const drawn = await drawer.draw(read.whole ?? record, source);
      if (drawn.length > 0) figures.push(spend([record.id, drawn]));
    }
    const changes: string[] = [];
    for (const { id: sectionId } of trajectory.sections.filter(({ between }) => !between)) {
      const unread = (error: unknown) => ({ files: [], patch: '', problem: messageOf(error) });
      changes.push(spend([sectionId, await source.call('readTurnChanges', { sectionId }).catch(unread)]));
    }
    threads.push(
      `[${spend(key)},{"trajectory":${json},"details":[${details.join(',')}],"figures":[${figures.join(',')}],"changes":[${changes.join(',')}]}]`,
    );
    for (const id of subagentsOf(trajectory)) {
      if (seen.has(id)) continue;
      seen.add(id);
      const subagent = await source.watch('subagentTrajectory', { threadId: id }).catch((error) => {
        threads.push(spend([id, { problem: messageOf(error) }]));
      });
      if (subagent) await add(id, subagent).finally(() => subagent.close());
    }
  }

  await add(ROOT_THREAD, root).finally(() => drawer.close());
  return (await pageDocument(`[${threads.join(',')}]`)).html;
}

/** The tail tells how long the rollout is, so one that is too long is refused before it is read. */
function lastOffset({ sections }: Trajectory): number {
  const places = sections.flatMap(({ records }) => records.flatMap(({ item }) => item.places ?? []));
  return places.at(-1)?.offset ?? 0;
}
