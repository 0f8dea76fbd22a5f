import { CodexyError } from '../../../base/errors.ts';
import { isProse, type Thread } from '../../../thread/model.ts';
import { exactRows } from '../../text-rows.ts';
import type { ChatContext } from '../context.ts';

export function lastAnswer({ turns }: Thread): string {
  const answer = turns
    .flatMap(({ items }) => items)
    .findLast((item) => (item.kind === 'assistant' || item.kind === 'proposal') && item.text !== '');
  if (answer && isProse(answer)) return answer.text;
  throw new CodexyError('no_answer', 'There is no answer yet.', 'Send a message first.');
}

export function showSource({ history, print }: ChatContext): void {
  const text = lastAnswer(history.state.get().thread);
  print(({ width }) => exactRows(text, width));
}
