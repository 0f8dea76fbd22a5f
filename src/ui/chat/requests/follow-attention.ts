import { basename } from 'node:path';
import type { Unsubscribe } from '../../../base/store.ts';
import { activityOf, firstLine } from '../../../thread/activity.ts';
import { runningTurn, type Thread, type Turn } from '../../../thread/model.ts';
import { titleOf } from '../../window-title.ts';
import type { ChatContext } from '../context.ts';

/** Keeps the window's title true, and notifies when the user is needed or a turn has finished. */
export function followAttention({ conversation, tty }: ChatContext): Unsubscribe {
  const voice = tty.attention.voice();
  let before: Thread | undefined;
  const look = () => {
    const { thread } = conversation.state.get();
    const needed = thread.approvals.length > 0;
    const name = thread.name ?? basename(thread.cwd ?? '');
    voice.title(titleOf(needed ? 'needs-you' : runningTurn(thread) ? 'working' : 'idle', name));
    const ranId = before && runningTurn(before)?.id;
    const ran = ranId ? thread.turns.findLast(({ id }) => id === ranId) : undefined;
    if (needed && thread.approvals[0] !== before?.approvals[0]) voice.notify(activityOf(thread) ?? 'Needs you');
    else if (ran?.state === 'completed' || ran?.state === 'failed') voice.notify(outcomeOf(ran));
    before = thread;
  };
  look();
  const unsubscribe = conversation.state.subscribe(look);
  return () => {
    unsubscribe();
    voice.close();
  };
}

function outcomeOf({ state, error = '', items }: Turn): string {
  const answer = items.findLast((item) => item.kind === 'assistant');
  if (state === 'failed') return `Failed. ${firstLine(error)}`;
  return `Finished. ${answer && 'text' in answer ? firstLine(answer.text) : ''}`;
}
