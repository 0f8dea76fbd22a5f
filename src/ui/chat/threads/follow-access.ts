import { messageOf } from '../../../base/errors.ts';
import type { Unsubscribe } from '../../../base/store.ts';
import type { ChatContext } from '../context.ts';
import { isReadOnly } from './access-rows.ts';

/** Makes an offer each time that a stored thread was opened or refused, where there is one to make. */
export function followAccess(chat: ChatContext): Unsubscribe {
  const { conversation } = chat;
  let last: unknown = 'connecting';
  let wasRefused = false;
  let current: AbortController | undefined;
  const look = () => {
    const { link, problem, thread } = conversation.state.get();
    if ((problem ?? link) === last) return;
    last = problem ?? link;
    current?.abort();
    const threadId = conversation.resumedId ?? (problem ? thread.id : undefined);
    if (!threadId || (!problem && link !== 'connected')) return;
    // Nothing tries a refused thread again but the user.
    const unasked = !wasRefused;
    wasRefused = isReadOnly(problem);
    current = new AbortController();
    const { signal } = current;
    import('./offers.ts')
      .then(({ offerWayOn }) => offerWayOn(chat, threadId, problem, { signal, unasked }))
      .catch((error) => error === conversation.state.get().problem || chat.say('error', messageOf(error)));
  };
  const unsubscribe = conversation.state.subscribe(look);
  look();
  return () => {
    unsubscribe();
    current?.abort();
  };
}
