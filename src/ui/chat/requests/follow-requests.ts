import type { Unsubscribe } from '../../../base/store.ts';
import type { Approval, Decision } from '../../../thread/model.ts';
import type { ChatContext } from '../context.ts';
import { approvalPanel } from './approval-panel.ts';

/** Asks the user each request of the engine in turn, and drops the question when another window answers it. */
export function followRequests({ conversation, panels, attempt }: ChatContext): Unsubscribe {
  let open: { approval: Approval; resolved: AbortController } | undefined;
  const look = () => {
    const { id, approvals } = conversation.state.get().thread;
    const [approval] = approvals;
    if (approval === open?.approval) return;
    open?.resolved.abort();
    open = approval && { approval, resolved: new AbortController() };
    if (!approval) return;
    const asked = panels.show<Decision>((close) => approvalPanel(approval, approval.threadId !== id, close), {
      signal: open?.resolved.signal,
      unasked: true,
    });
    attempt(asked.then((decision) => decision && conversation.answer(approval.id, decision)));
  };
  look();
  return conversation.state.subscribe(look);
}
