import { type Filter, passes } from '../../trajectory/filter.ts';
import { type Link, linkTo } from '../../trajectory/link.ts';
import type { Explorer } from './explorer.ts';
import type { Hits } from './whole-thread.ts';

/** Puts the cursor on a record, loaded or not, among its neighbours. */
export async function goTo(page: Explorer, link: Link, inspects: boolean): Promise<void> {
  const isAround = page.ledger.needsHits;
  const id = await page.source.call('showRecord', { link });
  if (!id) return page.notices.say('info', 'That record is no longer in the thread.');
  page.ledger.isAround = isAround;
  select(page, id, inspects);
}

function select(page: Explorer, id: string, inspects: boolean): void {
  if (inspects) page.inspect(id);
  else {
    if (page.view !== 'time') page.show('ledger');
    page.ledger.select(id);
  }
  page.frame.changed();
}

/** Steps to the next record that passes a filter. The file is read only where none is loaded. */
export async function stepTo(
  page: Explorer,
  hits: Hits,
  filter: Filter,
  direction: 1 | -1,
  noun: string,
): Promise<void> {
  const { sections, hasEarlier, hasLater } = page.trajectory;
  const { inspecting } = page.state.get();
  const { section, record = section?.records[0] } = page.subject ?? {};
  const all = sections.flatMap((each) => each.records.map((one) => [one, each] as const));
  // A turn's own row lies just before its first record.
  const at = all.findIndex(([one]) => one === record) - (page.subject?.record ? 0 : 0.5);
  const isNext = ([one, each]: (typeof all)[number], index: number) =>
    (index - at) * direction > 0 && passes(one, each, filter);
  const [near] = (direction > 0 ? all.find(isNext) : all.findLast(isNext)) ?? [];
  let hit: Link | 'none' | 'stopped' = 'none';
  if (near) {
    page.ledger.isAround = page.ledger.needsHits;
    return select(page, near.id, inspecting);
  }
  if (direction > 0 ? hasLater : hasEarlier) {
    await hits.seek(filter);
    hit = await hits.beyond(record && section && linkTo(record, section), direction);
  }
  if (typeof hit === 'object') await goTo(page, hit, inspecting);
  else if (hit === 'none') page.notices.say('info', `There is no ${direction > 0 ? 'later' : 'earlier'} ${noun}.`);
}
