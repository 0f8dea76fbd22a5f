import type { TrajectorySource } from '../bridge/trajectory/source.ts';
import type { TrajectoryRecord } from '../trajectory/model.ts';
import type { Details } from './protocol.ts';

export async function readDetails(source: TrajectorySource, { id, item }: TrajectoryRecord): Promise<Details> {
  const pictures = (item.pictures ?? []).map(async (_, index) => (await source.picture(id, index)) ?? null);
  const [raw, whole, found] = await Promise.all([
    source.raw(id),
    item.clipped ? source.whole(id) : undefined,
    Promise.all(pictures),
  ]);
  return { raw, whole, pictures: found };
}
