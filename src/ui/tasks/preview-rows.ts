import { paint } from '../../terminal/style.ts';
import type { Task } from '../../thread/task.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { proseRows } from '../kit/text-rows.ts';
import type { TaskBrowser } from './browser.ts';

/** From this width the preview is beside the list, and otherwise under it. */
export const SIDE_BY_SIDE = 110;
/** Under this height the preview leaves out its heading, which the list's row nearly repeats. */
export const HEADED = 12;

const remember = rememberLast<string[]>();

/** A task's last exchange, or why it has none. Nothing while it is being read. */
export function previewRows(browser: TaskBrowser, task: Task, width: number, height: number): string[] {
  const { preview, exchange } = browser.state.get();
  if (!exchange || preview?.id !== task.id || height <= 0) return [];
  const turn = preview.thread?.turns.at(-1);
  if (!turn) return proseRows(preview.problem ?? (preview.thread ? 'No messages yet.' : ''), width, paint.dim);
  const unapproved = task.approval?.itemId;
  const { thread } = preview;
  return remember(
    [turn, thread?.earlierMacros, width, height, browser.surface.drawings.progress.get(), unapproved],
    () => {
      const view = {
        ...exchange.previewView(browser.surfaceOf(task), task, width),
        macros: exchange.macrosBeforeLastTurn(thread),
      };
      return exchange.exchangeRows(turn, view, height, unapproved);
    },
  );
}
