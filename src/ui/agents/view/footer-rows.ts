import { messageOf } from '../../../base/errors.ts';
import { paint, type Style } from '../../../terminal/style.ts';
import { textWidth, truncate } from '../../../terminal/width.ts';
import type { Notice } from '../../dialogue.ts';
import { FIELD_MARGIN, NOTICES, promptRows } from '../../dialogue-rows.ts';
import { type Hint, hintRow } from '../../key-rows.ts';
import { KEYS } from '../../keys.ts';
import { rule } from '../../layout-rows.ts';
import { hang, proseRows } from '../../text-rows.ts';
import type { Agents, Entry } from '../agents.ts';
import { isRunning } from '../task-actions.ts';

/** What is under the list: a notice, then a field or a question, then the keys that matter now. */
export function footerRows(page: Agents, width: number, maxRows: number, canGoBack: boolean): string[] {
  const { entry, help } = page.state.get();
  const { notice, questions } = page.dialogue.state.get();
  const problem = page.drafts.problem ?? page.board.state.get().problem;
  const question = help === undefined ? questions[0] : undefined;
  const said: Notice | undefined = notice ?? (problem ? { level: 'error', text: messageOf(problem) } : undefined);
  const text = (mark: string, words: string, style: Style, limit = maxRows) => {
    const rows = proseRows(words.slice(0, 2000), width - FIELD_MARGIN, style);
    return hang(` ${mark} `, rows.length > limit ? [...rows.slice(0, limit - 1), paint.dim('…')] : rows, '   ');
  };
  const told = said ? text(NOTICES[said.level].mark, said.text, NOTICES[said.level].style, entry && 3) : [];

  if (entry) return [...told, ...entryRows(entry, width, maxRows)];
  if (question) {
    const hints: Hint[] = [
      [KEYS.question.yes, question.yes],
      [KEYS.question.no, 'cancel'],
    ];
    return [rule(width), ...text(paint.yellow('?'), question.text, paint.bold), hintRow(hints, width)];
  }
  const hints: Hint[] =
    help === undefined
      ? listHints(page, canGoBack)
      : [
          [KEYS.list.down, 'scroll'],
          [KEYS.list.back, 'close'],
        ];
  return [rule(width), ...told, hintRow(hints, width)];
}

function entryRows({ kind, label, placeholder, field }: Entry, width: number, maxRows: number): string[] {
  const title = truncate(label, width - 6);
  const [accept, leave] = {
    message: ['send', 'keep as a draft'],
    name: ['rename', 'cancel'],
    search: ['keep', 'clear'],
  }[kind];
  const hints: Hint[] = [
    [KEYS.entry.accept, accept ?? ''],
    kind === 'message' && [KEYS.field.newline, 'new line'],
    [KEYS.entry.leave, leave ?? ''],
  ];
  return [
    `${rule(1)} ${paint.bold(title)} ${rule(width - textWidth(title) - 3)}`,
    ...promptRows(field, placeholder, width, maxRows),
    hintRow(hints, width),
  ];
}

function listHints({ board, list, approvals }: Agents, canGoBack: boolean): Hint[] {
  const { tasks, list: common } = KEYS;
  const { shelf, query } = list.options.get();
  const task = list.current?.task;
  const help: Hint = [common.help, 'help'];
  const selected = list.marked.size > 0;
  const back: Hint = [
    common.back,
    selected ? `clear ${list.selection.length} selected` : query ? 'clear search' : 'back',
  ];
  if (shelf === 'bin')
    return [task && [KEYS.bin.restore, 'restore'], task && [KEYS.bin.deleteForGood, 'delete for good'], back, help];
  if (shelf === 'archive')
    return [task && [KEYS.archive.unarchive, 'unarchive'], task && [KEYS.archive.bin, 'bin'], back, help];
  if (selected)
    return [back, [tasks.bin, 'bin'], [tasks.archive, 'archive'], [tasks.stop, 'stop'], [tasks.pin, 'pin'], help];
  return [
    board.state.get().link === 'offline' && [common.refresh, 'reconnect'],
    task?.approval &&
      task.approval.subject.kind !== 'form' &&
      approvals.verdict(task.approval) === 'ready' && [tasks.approve, 'approve'],
    task && [tasks.open, 'open'],
    task && [tasks.reply, 'reply'],
    task && isRunning(task) && [tasks.stop, 'stop'],
    [tasks.start, 'new'],
    task && [tasks.bin, 'bin'],
    (canGoBack || query !== '') && back,
    task && [tasks.trajectory, 'trajectory'],
    task && [tasks.archive, 'archive'],
    [common.showBin, 'show bin'],
    [common.search, 'search'],
    [tasks.nextFilter, 'filter'],
    [tasks.group, 'group'],
    [common.quit, 'quit'],
    help,
  ];
}
