import { basename } from 'node:path';
import { count, formatNumber } from '../../base/text.ts';
import { paint, unstyled } from '../../terminal/style.ts';
import { fit, textWidth, truncate } from '../../terminal/width.ts';
import { isUnread, shownStatus, type Task, type TaskDetails } from '../../thread/task.ts';
import { changeLabel } from '../kit/change-labels.ts';
import { keyOf } from '../kit/commands.ts';
import { DOT, shortLine, spread } from '../kit/text-rows.ts';
import { ageOf, HELD, MISSING, OVERLAP, STATUS_STYLES, styleOf, timeLeft, titleOf } from '../tasks/labels.ts';
import { projectOf, type Row } from '../tasks/listing.ts';
import type { Agents } from './agents.ts';
import { LIST, TASKS } from './commands.ts';

/** Under this height, groups have no blank row between them. */
const ROOMY = 14;
/** Under this height, they have no headings. */
const HEADED = 3;
/** Under this width, the size of a change takes the project's place. */
const NARROW = 64;
const WORKTREE = '↳';
const SEPARATE_HOME = `codexy has a Codex home of its own, so the official client's threads are not listed.

To share them, remove codexHome from codexy's settings.toml, or run this in its clone:
npm run setup -- --shared`;

/** A task, under its group's heading if it is the first. */
export function entryRows(page: Agents, at: number, width: number, height: number): string[] {
  const row = page.list.listing.rows[at];
  if (!row) return [];
  return [
    ...(row.heading && at > 0 && height >= ROOMY ? [''] : []),
    ...(height >= HEADED ? headingRows(page, row, width) : []),
    ...taskRows(page, row, at === page.list.index, width, Date.now()),
  ];
}

function headingRows(page: Agents, { heading }: Row, width: number): string[] {
  if (!heading) return [];
  const look = heading.kind === 'status' && heading.name !== 'pinned' ? STATUS_STYLES[heading.name] : undefined;
  const label = heading.kind === 'project' ? page.showFolder(heading.name, heading.host) : (look?.label ?? 'Pinned');
  const size = page.board.get().complete ? formatNumber(heading.size) : '';
  return [` ${paint.bold(truncate(label, width - 10))} ${paint.dim(size)}`];
}

function taskRows(page: Agents, row: Row, current: boolean, width: number, now: number): string[] {
  const { task, entry, branch, stem } = row;
  const details = entry || task.isStale ? { missing: false } : page.detailsOf(task);
  const { mark, style: own } = styleOf(task);
  const style = task.isStale ? paint.dim : own;
  const marked = page.list.marked.has(task.id);
  const gutter = `${current ? '›' : ' '}${marked ? paint.cyan('■') : ' '}`;

  const projectWidth = Math.min(20, Math.floor(width / 5));
  const { changes, overlaps, worktree } = task.inbox ?? {};
  const folder = `${worktree ? `${WORKTREE} ` : ''}${shortLine(basename(projectOf(task)))}`;
  const project = branch ? '' : truncate(folder, projectWidth);
  const when = entry ? timeLeft(entry, now).padStart(12) : ageOf(task, now).padStart(4);
  const work = [overlaps?.[0] && paint.yellow(OVERLAP), changes && changeLabel(changes)].filter(Boolean).join(' ');
  const place = paint.dim(work && width < NARROW ? when : `${project} ${when}`.trimStart());
  const right = [work, place, hostColumn(page, task, width)].filter(Boolean).join('  ');

  const subagents = entry && entry.members.length > 1 && `+${count(entry.members.length - 1, 'subagent')}`;
  const tags = [
    task.isStale && 'stale',
    isUnread(task) && 'unread',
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
  const emphasis = marked ? paint.cyan : isUnread(task) ? paint.bold : task.title ? String : paint.dim.italic;
  const title = (page.list.leaving.has(task.id) || task.isStale ? paint.dim : emphasis)(truncate(titleOf(task), room));

  const first = spread(`${lead}${title}${tags && ` ${paint.dim.italic(tags)}`}`, right, width - 1);
  const note = noteOf(row, details);
  const shown = current ? paint.cyan.inverse(`${unstyled(first)} `) : first;
  return note ? [shown, fit(`  ${paint.dim(stem)}  ${note}`, width - 1)] : [shown];
}

/** Blank for this machine's tasks, and missing where there is no other. */
function hostColumn({ hosts }: Agents, { host = '', isStale }: Task, width: number): string {
  const most = Math.min(width >> 3, Math.max(0, ...hosts.states.get().map(({ name }) => name.length)));
  return most > 0 ? (isStale ? paint.dim : paint.cyan)(truncate(host, most).padEnd(most)) : '';
}

function noteOf({ task, entry, snippet }: Row, { missing }: TaskDetails): string {
  const status = shownStatus(task);
  const { activity = status === 'failed' ? task.inbox?.error : undefined, goal } = task;
  const tone = task.isStale
    ? paint.dim
    : status === 'needs-you' || status === 'failed'
      ? STATUS_STYLES[status].style
      : paint.dim;
  const parts = [
    entry?.blocked && paint.yellow(shortLine(entry.blocked)),
    missing && paint.red(MISSING),
    snippet && paint.italic(shortLine(snippet)),
    activity ? tone(shortLine(activity)) : status === 'held' && tone(HELD),
    goal && `${paint.magenta('◎')} ${paint.dim(shortLine(goal.objective))}`,
  ];
  return parts.filter(Boolean).join(DOT);
}

export function emptyText({ board, list, state, shownHost }: Agents): string {
  const { tab, filter, query } = list.options.get();
  const { complete, problem, isHomeSeparate } = board.get();
  if (!complete)
    return problem ? `The threads could not be listed. ${keyOf(LIST.refresh)} tries again.` : 'Reading the threads…';
  if (query)
    return state.get().isSearching
      ? 'No title matches. Searching the messages…'
      : `Nothing here matches. ${keyOf(LIST.back)} clears the search.`;
  if (tab === 'bin')
    return `The bin is empty. ${keyOf(TASKS.bin)} on a task moves it here, where it can be restored for 30 days.`;
  if (tab === 'archive') return `The archive is empty. ${keyOf(TASKS.archive)} on a task moves it here.`;
  if (filter !== 'all')
    return `No task is in “${STATUS_STYLES[filter].label}”. ${keyOf(TASKS.nextFilter)} shows the next filter.`;
  const start = `No tasks yet. Press ${keyOf(TASKS.start)} to start one here, or ${keyOf(TASKS.newChat)} to open a chat.`;
  return isHomeSeparate && !shownHost ? `${start}\n\n${SEPARATE_HOME}` : start;
}
