import { follow, type Unsubscribe } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import type { Approval, Reply } from '../../../thread/model.ts';
import type { Needs } from '../context.ts';
import { askText } from '../panels/ask-text.tsx';
import type { PanelOptions } from '../panels/panels.ts';
import { type Answer, approvalPanel, grantOf } from './approval-panel.tsx';

type Parts = Needs<'feed' | 'panels' | 'composer' | 'tty' | 'print' | 'say' | 'attempt' | 'send' | 'showAgents'>;

/**
 * Asks the user each request of the engine in turn, and drops the question when another window answers it. A question
 * is there only while `isShown` says that all which it asks about has reached the terminal.
 */
export function followRequests(chat: Parts, isShown: (approval: Approval) => boolean): Unsubscribe {
  let open: { approval: Approval; resolved: AbortController } | undefined;
  let several: readonly Approval[] = [];
  return follow(chat.feed, ({ thread: { approvals } }) => {
    const [approval] = approvals;
    if (approvals.length > 1) several = approvals;
    if (approval === open?.approval) return;
    open?.resolved.abort();
    open = approval && { approval, resolved: new AbortController() };
    if (!approval || !open) return;
    const options = { signal: open.resolved.signal, unasked: true, isReady: () => isShown(approval) };
    const asking = ask(chat, approval, options, () => several.includes(approval));
    chat.attempt(asking.then((reply) => reply && chat.feed.call('answerRequest', { id: approval.id, reply })));
  });
}

async function ask(
  chat: Parts,
  approval: Approval,
  options: PanelOptions,
  isOneOfSeveral: () => boolean,
): Promise<Reply | undefined> {
  const { subject, threadId } = approval;
  if (subject.kind === 'form' && subject.fields.length > 0)
    return (await import('./ask-form.tsx')).askForm(chat, subject.fields, options);
  const bySubagent = threadId !== chat.feed.get().thread.id;
  const around = {
    bySubagent,
    isOneOfSeveral,
    type(input: Input) {
      chat.composer.handle(input);
      chat.panels.guard.typed();
    },
    hasDraft: () => chat.composer.text !== '',
    showAgents: () => chat.attempt(chat.showAgents()),
  };
  const answer = await chat.panels.show<Answer>((close) => approvalPanel(approval, around, close), options);
  if (answer === 'explain') {
    // It stays open when another window answers, so that no text is lost.
    const why = await askText(chat.panels, { title: 'Tell Codex why not, or what to do instead' });
    if (why === undefined) return ask(chat, approval, options, isOneOfSeveral);
    if (why.trim()) chat.send({ text: why });
  }
  const decision = answer === 'explain' ? 'decline' : answer;
  const grant = decision && grantOf(approval, decision, bySubagent);
  if (grant) chat.say('info', grant);
  return decision;
}
