import { CodexyError } from '../../../base/errors.ts';
import { count } from '../../../base/text.ts';
import { findCodeBlocks, findFormulas } from '../../../markdown/find.ts';
import { portableMarkdown } from '../../../markdown/portable.ts';
import { copyText } from '../../../terminal/clipboard.ts';
import { isProse, type Thread } from '../../../thread/model.ts';
import { exactRows } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import { choose } from '../panels/choose.tsx';

const PREVIEW_LENGTH = 200;

interface Part {
  readonly label: string;
  readonly what: string;
  readonly text: string;
}

function partsOf(answer: string): Part[] {
  const blocks = findCodeBlocks(answer).filter(({ language, code }) => language !== 'math' && code !== '');
  const formulas = findFormulas(answer).toSorted((one, other) => Number(other.display) - Number(one.display));
  return [
    { label: 'The whole answer', what: 'the answer', text: portableMarkdown(answer) },
    ...blocks.map(({ language, code }) => ({
      label: language ? `Code (${language})` : 'Code',
      what: 'the code',
      text: code,
    })),
    ...[...new Set(formulas.map(({ tex, written }) => written ?? tex))].map((text) => ({
      label: 'Formula',
      what: 'the formula',
      text,
    })),
  ];
}

/** `number` is a part's number in the menu, which is shown when there is a choice. */
export async function copyAnswer(chat: Needs<'feed' | 'panels' | 'env' | 'say'>, number: string): Promise<void> {
  const parts = partsOf(lastAnswer(chat.feed.get().thread));
  if (number && !parts[Number(number) - 1])
    throw new CodexyError('no_part', `The answer has no part ${number}.`, '/copy alone lists them.');
  const choices = parts.map((value) => ({
    label: value.label,
    description: value.text.slice(0, PREVIEW_LENGTH),
    value,
  }));
  const isPlain = number !== '' || parts.length === 1;
  const part = isPlain ? parts[Number(number || 1) - 1] : await choose(chat.panels, { title: 'Copy what?', choices });
  if (part) await copyAndSay(chat, part.what, part.text);
}

export async function copyAndSay({ env, say }: Needs<'env' | 'say'>, what: string, text: string): Promise<void> {
  const subject = `${what}, ${count(text.length, 'character')}`;
  const isCopied = (await copyText(text, env)) === 'copied';
  say('info', isCopied ? `Copied ${subject}.` : `Sent ${subject}, to the terminal's clipboard.`);
}

function lastAnswer({ turns }: Thread): string {
  const answer = turns
    .flatMap(({ items }) => items)
    .findLast((item) => (item.kind === 'assistant' || item.kind === 'proposal') && item.text !== '');
  if (answer && isProse(answer)) return answer.text;
  throw new CodexyError('no_answer', 'There is no answer yet.', 'Send a message first.');
}

export function showSource({ feed, print }: Needs<'feed' | 'print'>): void {
  const text = lastAnswer(feed.get().thread);
  print(({ width }) => exactRows(text, width));
}
