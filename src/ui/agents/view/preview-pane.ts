import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { Approval } from '../../../thread/model.ts';
import type { Task } from '../../../thread/task.ts';
import { showPath, type View } from '../../chat/transcript/view.ts';
import { KEYS, keyOf } from '../../keys.ts';
import { DOT } from '../../layout-rows.ts';
import { rememberLast } from '../../remember-last.ts';
import type * as Exchange from '../../tasks/exchange-rows.ts';
import type { Row } from '../../tasks/listing.ts';
import { titleOf } from '../../tasks/names.ts';
import type { PreviewSources, ShownPreview } from '../../tasks/preview.ts';
import { proseRows } from '../../text-rows.ts';
import type { Agents } from '../agents.ts';
import { HELD, LOOKS, MISSING, timeLeft } from './looks.ts';

export interface Pane {
  readonly rows: readonly string[];
  /** The approval that the rows show whole. */
  readonly approval?: Approval;
}

export interface PaneSize {
  readonly width: number;
  readonly height: number;
  /** How tall the pane may grow to show an approval whole. */
  readonly maxHeight: number;
}

/** Under this height the pane leaves out its heading, which the list's row nearly repeats. */
const HEADED = 12;

export function previewPane(page: Agents, row: Row, sources: PreviewSources, size: PaneSize, now: number): Pane {
  const { task, entry } = row;
  const { width, height, maxHeight } = size;
  const { preview, exchange, drawings, progress } = sources;
  const { thread, problem } = preview.id === task.id ? preview : ({} as ShownPreview);
  const view: View = { width, drawings, folder: task.cwd, showPath: (path) => showPath(path, task.cwd, page.env) };
  const head = height >= HEADED ? headingRows(page, row, thread?.model, width, now) : [];
  if (entry?.blocked) head.push(...proseRows(entry.blocked, width, paint.yellow), '');
  if (!exchange) return { rows: head };

  const { approval } = task;
  const turn = thread?.turns.findLast(({ between, rolledBack }) => !between && !rolledBack);
  const lastExchange = (room: number) =>
    turn && room > 0
      ? rememberExchange([turn, width, room, progress, approval], () =>
          exchange.exchangeRows(turn, view, room, approval?.itemId),
        )
      : [];
  if (approval) {
    const { asked, answers } = rememberApproval([approval, width], () => exchange.approvalRows(approval, view));
    const needed = asked.length + answers.length;
    if (needed > maxHeight) {
      const toChat = proseRows(
        `Too long to show here. ${keyOf(KEYS.tasks.open)} opens the chat to answer.`,
        width,
        paint.bold,
      );
      return {
        rows: [...[...head, ...asked.slice(0, height)].slice(0, Math.max(0, height - toChat.length)), ...toChat],
      };
    }
    const spare = height - head.length - needed - 2;
    if (spare < 0) return { rows: [...asked, ...answers], approval };
    const before = lastExchange(spare);
    return { rows: [...head, ...before, ...(before.length > 0 ? [''] : []), ...asked, '', ...answers], approval };
  }
  if (turn) return { rows: [...head, ...lastExchange(height - head.length)] };
  return { rows: [...head, ...proseRows(whyEmpty(page, task, problem, thread !== undefined), width, paint.dim)] };
}

function whyEmpty({ board }: Agents, task: Task, problem: string | undefined, isRead: boolean): string {
  if (!task.archived && board.details(task.id).missing)
    return `${MISSING}, so it cannot be opened. ${keyOf(KEYS.tasks.bin)} takes it off the list.`;
  return problem ?? (isRead ? 'No messages yet.' : '');
}

function headingRows(
  page: Agents,
  { task, entry }: Row,
  model: string | undefined,
  width: number,
  now: number,
): string[] {
  const { mark, label, style } = LOOKS[task.status];
  const shelved = entry ? `In the bin, ${timeLeft(entry, now)}` : task.archived && 'Archived';
  const facts = [
    shelved || style(`${mark} ${task.status === 'held' ? HELD : label}`),
    paint.dim(page.showFolder(task.cwd)),
    model && paint.dim(safeLine(model)),
  ];
  const goal =
    task.goal &&
    `${paint.magenta('◎')} ${safeLine(task.goal.objective.slice(0, 400))}${DOT}${paint.dim(safeLine(task.goal.status))}`;
  return [paint.bold(titleOf(task)), facts.filter(Boolean).join(DOT), ...(goal ? [goal] : []), ''].map((row) =>
    truncate(row, width),
  );
}

const rememberExchange = rememberLast<string[]>();
const rememberApproval = rememberLast<ReturnType<typeof Exchange.approvalRows>>();
