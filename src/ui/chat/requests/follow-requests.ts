import type { Unsubscribe } from '../../../base/store.ts';
import type { Approval, Decision, Reply } from '../../../thread/model.ts';
import type { ChatContext } from '../context.ts';
import { approvalPanel, grantOf } from './approval-panel.ts';

/** Asks the user each request of the engine in turn, and drops the question when another window answers it. */
export function followRequests(chat: ChatContext): Unsubscribe {
  const { conversation, attempt } = chat;
  let open: { approval: Approval; resolved: AbortController } | undefined;
  const look = () => {
    const [approval] = chat.history.state.get().thread.approvals;
    if (approval === open?.approval) return;
    open?.resolved.abort();
    open = approval && { approval, resolved: new AbortController() };
    if (!approval || !open) return;
    attempt(
      ask(chat, approval, open.resolved.signal).then((reply) => reply && conversation.answer(approval.id, reply)),
    );
  };
  look();
  return chat.history.state.subscribe(look);
}

async function ask(chat: ChatContext, approval: Approval, signal: AbortSignal): Promise<Reply | undefined> {
  const { subject, threadId } = approval;
  if (subject.kind === 'form' && subject.fields.length > 0)
    return (await import('./ask-form.ts')).askForm(chat, subject.fields, signal);
  const bySubagent = threadId !== chat.conversation.state.get().thread.id;
  const decision = await chat.panels.show<Decision>((close) => approvalPanel(approval, bySubagent, close), {
    signal,
    unasked: true,
  });
  const grant = decision && grantOf(approval, decision);
  if (grant) chat.say('info', grant);
  return decision;
}
