import { type Filter, passes } from '../../trajectory/filter.ts';
import { turnSpan } from '../../trajectory/format.ts';
import { type Link, linkTo } from '../../trajectory/link.ts';
import type { Section } from '../../trajectory/model.ts';
import { leapFrom } from '../../trajectory/survey.ts';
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
  else if (page.view === 'graph') {
    page.ledger.isAround = false;
    page.walk.select(id);
  } else {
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
  goesRound = false,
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
  if (hit === 'none' && goesRound) {
    await hits.seek(filter);
    hit = await hits.beyond(undefined, direction);
    if (hit === 'none') return page.notices.say('info', 'No record matches.');
  }
  if (typeof hit === 'object') await goTo(page, hit, inspecting);
  else if (hit === 'none') page.notices.say('info', `There is no ${direction > 0 ? 'later' : 'earlier'} ${noun}.`);
}

/** Moves along the overview of the whole thread. */
export async function leap(page: Explorer, direction: 1 | -1): Promise<void> {
  const { view } = page;
  page.startSurvey();
  const survey = await page.survey.finished();
  if (!survey || page.view !== view) return;
  const { sections } = page.trajectory;
  const at = sections.indexOf(page.subject?.section as Section);
  const turn = turnSpan(sections.slice(0, at + 1))?.to ?? turnSpan(sections)?.from;
  const link = leapFrom(survey.overview, turn, direction);
  if (link) await goTo(page, link, false);
  else page.move(direction * Infinity);
}
