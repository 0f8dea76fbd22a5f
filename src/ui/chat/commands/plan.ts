import { follow, type Unsubscribe } from '../../../base/store.ts';
import { needIdle, runningTurn } from '../../../thread/model.ts';
import { unpack } from '../../field/attachments.ts';
import type { Needs } from '../context.ts';
import { choose } from '../panels/choose.tsx';
import { fromWhen } from './report-rows.ts';

async function togglePlanning({ feed, hint }: Needs<'feed' | 'hint'>): Promise<void> {
  const effect = await feed.call('setPlanning', {});
  const state = feed.get().thread.planning ? 'on' : 'off';
  if (effect === 'nextTurn') hint(`Plan mode is ${state}${fromWhen(effect)}`);
}

export async function plan(chat: Needs<'feed' | 'hint' | 'send'>, task: string): Promise<void> {
  if (!task) return togglePlanning(chat);
  // The task would steer the running turn, which is free to make changes.
  if (!chat.feed.get().thread.planning) needIdle(chat.feed.get().thread);
  await chat.feed.call('setPlanning', { planning: true });
  chat.send(unpack(task));
}

/** Offers to implement a plan that is finished while the chat is open. The next turn withdraws the offer. */
export function followPlans(chat: Needs<'feed' | 'panels' | 'send' | 'attempt'>): Unsubscribe {
  let watched: string | undefined;
  let offer: AbortController | undefined;
  return follow(chat.feed, ({ thread }) => {
    const last = thread.turns.at(-1);
    const hasJustEnded = last?.state === 'completed' && last.id === watched;
    watched = runningTurn(thread)?.id;
    if (watched || !thread.planning) offer?.abort();
    else if (hasJustEnded && last.items.some(({ kind }) => kind === 'proposal')) {
      offer = new AbortController();
      chat.attempt(offerToImplement(chat, offer.signal));
    }
  });
}

async function offerToImplement(chat: Needs<'feed' | 'panels' | 'send'>, signal: AbortSignal): Promise<void> {
  const isAccepted = await choose(chat.panels, {
    title: 'Implement this plan?',
    choices: [
      { label: 'Yes, implement it', description: 'Leaves plan mode', value: true },
      { label: 'No, keep planning', value: false },
    ],
    unasked: true,
    signal,
  });
  if (!isAccepted) return;
  await chat.feed.call('setPlanning', { planning: false });
  chat.send({ text: 'Implement the plan.' });
}
