import { runningTurn } from '../../../thread/model.ts';
import type { ChatContext } from '../context.ts';

/** Offers to implement a plan that is finished while the chat is open. The next turn withdraws the offer. */
export function followPlans(chat: ChatContext): () => void {
  let watched: string | undefined;
  let offer: AbortController | undefined;
  return chat.conversation.state.subscribe(() => {
    const { thread } = chat.conversation.state.get();
    const last = thread.turns.at(-1);
    const hasJustEnded = last?.state === 'completed' && last.id === watched;
    watched = runningTurn(thread)?.id;
    if (watched || !thread.planning) offer?.abort();
    else if (hasJustEnded && last.items.some(({ kind }) => kind === 'proposal')) {
      offer = new AbortController();
      const { signal } = offer;
      chat.attempt(import('./plan.ts').then(({ offerToImplement }) => offerToImplement(chat, signal)));
    }
  });
}
