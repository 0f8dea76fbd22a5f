import { count } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import type { Approval } from '../../thread/model.ts';
import type { Task } from '../../thread/task.ts';
import { changeLabel } from '../kit/change-labels.ts';
import { keyLabel, keyOf } from '../kit/commands.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { DOT, proseRows, shortLine } from '../kit/text-rows.ts';
import { HELD, MISSING, nameOf, OVERLAP, styleOf, timeLeft, titleOf } from '../tasks/labels.ts';
import { projectOf, type Row } from '../tasks/listing.ts';
import { HEADED, previewRows } from '../tasks/preview-rows.ts';
import type { Agents } from './agents.ts';
import { TASKS } from './commands.ts';

const remember = rememberLast<{ asked: string[]; answers: string[] } | undefined>();

/** All that a task asks, and its answers. */
export function requestRows(page: Agents, task: Task, width: number) {
  const { exchange } = page.state.get();
  const { approval } = task;
  const keys = { open: keyOf(TASKS.open), answers: TASKS.answer.keys?.map(keyLabel) ?? [] };
  return remember(
    [approval, exchange, width],
    () => approval && exchange?.approvalRows(approval, exchange.previewView(page.surfaceOf(task), task, width), keys),
  );
}

/** It gives an approval only when the rows show that whole. */
export function previewPane(
  page: Agents,
  { task, entry }: Row,
  width: number,
  height: number,
): { rows: string[]; approval?: Approval } {
  const head = height >= HEADED ? headingRows(page, task, entry) : [];
  const work = workRows(page, task);
  if (head.length > 0) head.splice(-1, 0, ...work);
  else if (!task.approval && height > 2 * work.length) head.push(...work);
  if (task.isStale)
    return {
      rows: [...head, ...proseRows(`This is how it was last seen. ${page.problemOf(task.host)}`, width, paint.yellow)],
    };
  if (entry?.blocked) head.push(...proseRows(entry.blocked, width, paint.yellow), '');
  const { asked, answers } = requestRows(page, task, width) ?? {};
  if (!asked || !answers) {
    const gone = `${MISSING}, so it cannot be opened. ${keyOf(TASKS.bin)} takes it off the list.`;
    const isGone = !task.archived && page.detailsOf(task).missing;
    return {
      rows: [
        ...head,
        ...(isGone ? proseRows(gone, width, paint.dim) : previewRows(page, task, width, height - head.length)),
      ],
    };
  }
  const { approval } = task;
  const spare = height - asked.length - answers.length;
  if (spare < 0) {
    const toChat = proseRows(
      `Too long to show here. ${keyOf(TASKS.open)} opens the chat to answer.`,
      width,
      paint.bold,
    );
    return { rows: [...[...head, ...asked.slice(0, height)].slice(0, Math.max(0, height - toChat.length)), ...toChat] };
  }
  if (spare < head.length + 2) return { rows: [...asked, ...answers], approval };
  const before = previewRows(page, task, width, spare - head.length - 2);
  return { rows: [...head, ...before, ...(before.length > 0 ? [''] : []), ...asked, '', ...answers], approval };
}

const NAMED_OVERLAPS = 2;

/** Its branch, the size of its change, and the tasks that it may conflict with. */
function workRows({ board }: Agents, { inbox = {} }: Task): string[] {
  const { worktree, changes, overlaps = [] } = inbox;
  const branches = worktree && safeLine([worktree.branch ?? 'a worktree', worktree.base].filter(Boolean).join(' → '));
  const work = [changes && changeLabel(changes), branches && paint.dim(branches)].filter(Boolean).join(DOT);
  const nameById = (id: string) => nameOf(board.get().tasks.filter((task) => task.id === id));
  const names =
    overlaps.length > NAMED_OVERLAPS ? count(overlaps.length, 'task') : overlaps.map(nameById).join(' and ');
  return [work, names && paint.yellow(`${OVERLAP} Same files as ${names}`)].filter(Boolean);
}

function headingRows(page: Agents, task: Task, entry: Row['entry']): string[] {
  const { preview } = page.state.get();
  const model = preview?.id === task.id && preview.thread?.model;
  const { mark, label, style } = styleOf(task);
  const putAway = entry ? `In the bin, ${timeLeft(entry, Date.now())}` : task.archived && 'Archived';
  const facts = [
    putAway || style(`${mark} ${task.status === 'held' ? HELD : label}`),
    paint.dim(page.showFolder(task.inbox?.worktree ? projectOf(task) : task.cwd, task.host)),
    model && paint.dim(safeLine(model)),
  ];
  const goal =
    task.goal &&
    `${paint.magenta('◎')} ${shortLine(task.goal.objective)}${DOT}${paint.dim(safeLine(task.goal.status))}`;
  return [paint.bold(titleOf(task)), facts.filter(Boolean).join(DOT), ...(goal ? [goal] : []), ''];
}
