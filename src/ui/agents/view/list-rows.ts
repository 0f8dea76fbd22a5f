import { basename } from 'node:path';
import { count, formatNumber } from '../../../base/text.ts';
import { paint, unstyled } from '../../../terminal/style.ts';
import { fit, textWidth, truncate } from '../../../terminal/width.ts';
import type { TaskDetails } from '../../../thread/task.ts';
import { KEYS, keyOf } from '../../keys.ts';
import { DOT, spread } from '../../layout-rows.ts';
import type { Row } from '../../tasks/listing.ts';
import { ageOf, titleOf } from '../../tasks/names.ts';
import { proseRows, shortLine } from '../../text-rows.ts';
import type { Agents } from '../agents.ts';
import { HELD, LOOKS, MISSING, timeLeft } from './looks.ts';

/** Under this height, groups have no blank row between them. */
const ROOMY = 14;
/** Under this height, they have no headings. */
const HEADED = 3;

/** The rows in view, scrolled no further than it takes to hold the cursor. Nothing is laid out for the others. */
export function listRows(page: Agents, width: number, height: number, now: number): string[] {
  const { list } = page;
  const { index, listing } = list;
  const { rows } = listing;
  if (rows.length === 0) return ['', ...proseRows(emptyText(page), width - 4, paint.dim).map((row) => `  ${row}`)];

  const drawn = new Map<number, string[]>();
  const draw = (at: number): string[] => {
    const row = rows[at];
    const gap = row?.heading && at > 0 && height >= ROOMY ? [''] : [];
    const lines =
      drawn.get(at) ??
      (row
        ? [
            ...gap,
            ...(height >= HEADED ? headingRows(page, row, width) : []),
            ...taskRows(page, row, at === index, width, now),
          ]
        : []);
    drawn.set(at, lines);
    return lines;
  };
  const topToShow = (last: number) => {
    let top = last;
    for (let used = draw(last).length; top > 0 && used + draw(top - 1).length <= height; ) used += draw(--top).length;
    return top;
  };
  const top = Math.min(
    Math.max(list.window.top, topToShow(index)),
    index,
    rows.length - index > height ? index : topToShow(rows.length - 1),
  );

  const lines: string[] = [];
  let end = top;
  while (end < rows.length && lines.length < height) lines.push(...draw(end++));
  list.window = { top, size: Math.max(1, end - top - 1) };
  return lines.slice(0, height);
}

function headingRows(page: Agents, { heading }: Row, width: number): string[] {
  if (!heading) return [];
  const look = heading.kind === 'status' && heading.name !== 'pinned' ? LOOKS[heading.name] : undefined;
  const label = heading.kind === 'project' ? page.showFolder(heading.name) : (look?.label ?? 'Pinned');
  const size = page.board.state.get().complete ? formatNumber(heading.size) : '';
  return [` ${paint.bold(truncate(label, width - 10))} ${paint.dim(size)}`];
}

function taskRows(page: Agents, row: Row, current: boolean, width: number, now: number): string[] {
  const { task, entry, branch, stem } = row;
  const details = entry ? { missing: false } : page.board.details(task.id);
  const { mark, style } = LOOKS[task.status];
  const marked = page.list.marked.has(task.id);
  const gutter = `${current ? '›' : ' '}${marked ? paint.cyan('■') : ' '}`;

  const projectWidth = Math.min(20, Math.floor(width / 5));
  const project = branch ? '' : truncate(shortLine(basename(task.cwd)), projectWidth);
  const when = entry ? timeLeft(entry, now).padStart(12) : ageOf(task, now).padStart(4);
  const right = `${project} ${when}`.trimStart();

  const subagents = entry && entry.members.length > 1 && `+${count(entry.members.length - 1, 'subagent')}`;
  const tags = [
    details.forkOf && 'fork',
    task.headless && 'headless',
    task.internal && 'internal',
    task.pinned && branch && 'pinned',
    subagents,
  ]
    .filter(Boolean)
    .join(' ');
  const lead = `${gutter}${paint.dim(branch)}${style(mark)} `;
  const room = width - textWidth(lead) - textWidth(right) - 3 - (tags ? tags.length + 1 : 0);
  const emphasis = marked ? paint.cyan : task.title ? String : paint.dim.italic;
  const title = (page.list.leaving.has(task.id) ? paint.dim : emphasis)(truncate(titleOf(task), room));

  const first = spread(`${lead}${title}${tags && ` ${paint.dim.italic(tags)}`}`, paint.dim(right), width - 1);
  const note = noteOf(row, details);
  const shown = current ? paint.cyan.inverse(`${unstyled(first)} `) : first;
  return note ? [shown, fit(`  ${paint.dim(stem)}  ${note}`, width - 1)] : [shown];
}

function noteOf({ task, entry, snippet }: Row, { missing }: TaskDetails): string {
  const { status, activity, goal } = task;
  const tone = status === 'needs-you' || status === 'failed' ? LOOKS[status].style : paint.dim;
  const parts = [
    entry?.blocked && paint.yellow(shortLine(entry.blocked)),
    missing && paint.red(MISSING),
    snippet && paint.italic(shortLine(snippet)),
    activity ? tone(shortLine(activity)) : status === 'held' && tone(HELD),
    goal && `${paint.magenta('◎')} ${paint.dim(shortLine(goal.objective))}`,
  ];
  return parts.filter(Boolean).join(DOT);
}

function emptyText({ board, list, search }: Agents): string {
  const { shelf, filter, query } = list.options.get();
  const { tasks: keys, list: common } = KEYS;
  const { complete, problem } = board.state.get();
  if (!complete)
    return problem ? `The threads could not be listed. ${keyOf(common.refresh)} tries again.` : 'Reading the threads…';
  if (query)
    return search.running.get()
      ? 'No title matches. Searching the messages…'
      : `Nothing here matches. ${keyOf(common.back)} clears the search.`;
  if (shelf === 'bin')
    return `The bin is empty. ${keyOf(keys.bin)} on a task moves it here, where it can be restored for 30 days.`;
  if (shelf === 'archive') return `The archive is empty. ${keyOf(keys.archive)} on a task moves it here.`;
  if (filter !== 'all')
    return `No task is in “${LOOKS[filter].label}”. ${keyOf(keys.nextFilter)} shows the next filter.`;
  return `No tasks yet. Press ${keyOf(keys.start)} to start one here, or ${keyOf(keys.newChat)} to open a chat.`;
}
