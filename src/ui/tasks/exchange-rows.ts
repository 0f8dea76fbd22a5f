// The parts of the preview that need Markdown and highlighting. The page loads this file after its first rows.

import { renderMarkdown } from '../../markdown/render.ts';
import { macrosAfter, macrosAfterText, macrosBefore } from '../../markdown/thread-macros.ts';
import type { Drawings } from '../../terminal/drawing.ts';
import { paint } from '../../terminal/style.ts';
import { type Approval, type Decision, type Item, isProse, type Thread, type Turn } from '../../thread/model.ts';
import type { Task } from '../../thread/task.ts';
import { APPROVAL } from '../chat/requests/approval-panel.tsx';
import { markProse } from '../chat/transcript/blocks.ts';
import { itemRows, noticeRows, type StillItem } from '../chat/transcript/item-rows.ts';
import { subjectRows } from '../chat/transcript/subject-rows.ts';
import { type View, viewOf } from '../chat/transcript/view.ts';
import { exactRows, hang, proseRows } from '../kit/text-rows.ts';
import type { Surface } from '../surface.ts';

const MORE = paint.dim('  …');
/** Under this height, items have no blank row between them. */
const ROOMY = 10;

export const previewView = (surface: Surface, { cwd }: Task, width: number): View => ({
  ...viewOf(
    surface,
    () => width,
    () => cwd,
  ),
  isFull: false,
});

export const macrosBeforeLastTurn = (thread: Thread | undefined) =>
  macrosAfter(thread?.turns.slice(0, -1).flatMap(({ items }) => items) ?? [], thread?.earlierMacros);

/** The prompt, then as much of the turn's end as fits. A finished answer is shown from its start. */
export function exchangeRows(turn: Turn, given: View, height: number, unapprovedId?: string): string[] {
  const view = { ...given, drawings: withPicturesUpTo(Math.floor(height / 2), given.drawings) };
  const gap = height >= ROOMY ? [''] : [];
  const asked = turn.items.findLastIndex((item) => item.kind === 'user');
  const prompt = turn.items[asked];
  const head = prompt ? clip(rowsOf(prompt, view, height), Math.max(1, Math.floor(height / 5))) : [];
  const ending = turn.error ?? (turn.state === 'interrupted' ? 'Interrupted' : '');
  let body = ending ? [...gap, ...noticeRows(turn.error ? 'error' : 'warning', ending, view.width)] : [];
  const room = height - head.length;

  for (let index = turn.items.length - 1; index > asked && body.length < room; index--) {
    const item = turn.items[index];
    const macros = item && isProse(item) ? macrosBefore(item, turn.items, view.macros) : undefined;
    const rows = item && item.id !== unapprovedId ? rowsOf(item, { ...view, macros }, height) : [];
    if (rows.length === 0) continue;
    const left = room - body.length - gap.length;
    if (rows.length > left && body.length > 0) {
      body = [MORE, ...body];
      break;
    }
    const streaming = item?.state === 'running' && isProse(item);
    body = [...gap, ...(streaming && left > 0 ? rows.slice(-left) : clip(rows, left)), ...body];
  }
  return [...head, ...body].slice(0, height);
}

function withPicturesUpTo(maxRows: number, drawings: Drawings): Drawings {
  return {
    formula: (formula, maxColumns) => drawings.formula(formula, maxColumns),
    picture: (picture, place) => drawings.picture?.(picture, { ...place, maxRows }) ?? {},
    diagram: (diagram, maxColumns) => drawings.diagram?.(diagram, maxColumns) ?? {},
  };
}

function clip(rows: string[], height: number): string[] {
  if (rows.length <= height) return rows;
  return height > 2 ? [...rows.slice(0, height - 1), MORE] : rows.slice(0, Math.max(0, height));
}

function rowsOf(item: Item, view: View, height: number): string[] {
  if (item.kind === 'unknown') return [];
  if (!isProse(item)) return itemRows(item as StillItem, view);
  // Twice what could be seen is laid out, however long the text is.
  const limit = 2 * view.width * Math.max(height, ROOMY);
  const { text } = item;
  const from =
    item.state === 'running' && text.length > limit
      ? Math.max(text.lastIndexOf('\n\n', text.length - limit / 2), text.length - limit)
      : 0;
  const macros = macrosAfterText(text.slice(0, from), view.macros);
  return markProse(item, renderMarkdown(text.slice(from, from + limit), { ...view, macros, width: view.width - 2 }));
}

/** All that an approval asks, with nothing cut, and its numbered answers. */
export function approvalRows(
  { subject, reason, decisions }: Approval,
  view: View,
  keys: { open: string; answers: string[] },
): { asked: string[]; answers: string[] } {
  const asked = subjectRows(subject, view);
  if (subject.kind === 'form')
    return { asked, answers: proseRows(`${keys.open} opens the chat to answer.`, view.width, paint.bold) };
  const label = (decision: Decision) =>
    decision === 'prefix' && subject.kind === 'command'
      ? exactRows(`Yes, and always for commands that start with ${subject.prefix ?? ''}`, view.width - 2)
      : proseRows(APPROVAL[decision].help, view.width - 2);
  return {
    asked: [...(reason ? proseRows(reason, view.width, paint.yellow) : []), ...asked],
    answers: decisions.flatMap((decision, index) =>
      hang(`${paint.cyan(keys.answers[index] ?? ' ')} `, label(decision)),
    ),
  };
}
