import type { ChatContext } from '../context.ts';

/** Puts the conversation's first-run questions to the user. Gives the function that stops it. */
export function followFirstRun(chat: ChatContext): () => void {
  const { question } = chat.conversation.firstRun;
  const closing = new AbortController();
  async function ask(): Promise<void> {
    const asked = question.get();
    if (asked?.kind === 'trust') {
      const isTrusted = await (await import('./ask-trust.ts')).askTrust(chat, asked.folder, closing.signal);
      asked.answer(isTrusted);
      if (isTrusted === undefined) chat.leave('quit');
    } else if (asked) {
      await (await import('./ask-sign-in.ts')).askSignIn(chat, closing.signal).finally(asked.answer);
    }
  }
  const unsubscribe = question.subscribe(() => chat.attempt(ask()));
  chat.attempt(ask());
  return () => {
    unsubscribe();
    chat.conversation.firstRun.isAttended = false;
    closing.abort();
  };
}
