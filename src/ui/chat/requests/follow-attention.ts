import { basename } from 'node:path';
import { follow, type Unsubscribe } from '../../../base/store.ts';
import { portableMarkdown } from '../../../markdown/portable.ts';
import { activityOf, firstLine } from '../../../thread/activity.ts';
import { runningTurn, type Thread, type Turn } from '../../../thread/model.ts';
import { type Needs, workingTurn } from '../context.ts';

/** Keeps the window's title true, and notifies when the user is needed or a turn has finished. */
export function followAttention({ feed, tty }: Needs<'feed' | 'tty'>): Unsubscribe {
  const attention = tty.attention.forPage();
  let before: Thread | undefined;
  const unsubscribe = follow(feed, (state) => {
    const { thread } = state;
    const needed = thread.approvals.length > 0;
    const name = thread.name ?? basename(thread.cwd ?? '');
    attention.title(needed ? 'needs-you' : workingTurn(state) ? 'working' : 'idle', name);
    const ranId = before && runningTurn(before)?.id;
    const ran = ranId ? thread.turns.findLast(({ id }) => id === ranId) : undefined;
    if (needed && thread.approvals[0] !== before?.approvals[0]) attention.notify(activityOf(thread) ?? 'Needs you');
    else if (ran?.state === 'completed' || ran?.state === 'failed') attention.notify(outcomeOf(ran));
    before = thread;
  });
  return () => {
    unsubscribe();
    attention.close();
  };
}

function outcomeOf({ state, error = '', items }: Turn): string {
  const answer = items.findLast((item) => item.kind === 'assistant');
  if (state === 'failed') return `Failed. ${firstLine(error)}`;
  return `Finished. ${answer && 'text' in answer ? firstLine(portableMarkdown(answer.text.slice(0, 4000))) : ''}`;
}
