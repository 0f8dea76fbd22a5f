// The items and errors that the wire and a rollout spell alike, but for their case.
import { type Fields, fieldsOf, listOf, parseFields, stringOf, stringsOf } from '../base/fields.ts';
import type { Look } from '../thread/exploring.ts';
import type { ItemContent } from '../thread/model.ts';

const LOOKS: Record<string, Look['kind']> = { read: 'read', listFiles: 'list', list_files: 'list', search: 'search' };

/** A command's actions, unless the engine does not know one of them. */
export function looksIn(actions: unknown): Look[] | undefined {
  const looks = listOf(actions)
    .map(fieldsOf)
    .map(({ type, path, query }) => {
      const kind = LOOKS[String(type)];
      return kind && { kind, paths: stringsOf([path]), query: stringOf(query) };
    });
  return looks.length > 0 && looks.every((look) => look !== undefined) ? looks : undefined;
}

/** A block of a tool's result: its text, or its type where it has none. */
export function textOfBlock(block: unknown): string {
  const { text, type } = fieldsOf(block);
  return stringOf(text) ?? `[${String(type ?? 'content')}]`;
}

const WITHHELD: Record<string, string> = {
  hide: 'A safety check hid this answer.',
  block: 'A safety check blocked this answer.',
};

export function answerContent(text: string, { phase, moderation }: Fields): ItemContent {
  const withheld = WITHHELD[String(fieldsOf(fieldsOf(moderation).display).mode)];
  return { kind: 'assistant', text: withheld ?? text, isCommentary: phase === 'commentary' || undefined };
}

export const reasoningContent = (summary: readonly string[], raw: readonly string[]): ItemContent => ({
  kind: 'reasoning',
  text: (summary.length > 0 ? summary : raw).join('\n\n'),
});

export const reviewStart = (hint: string): ItemContent => ({
  kind: 'notice',
  level: 'info',
  text: `Review started: ${hint}`,
});
export const REVIEW_END = { kind: 'notice', level: 'info', text: 'Review finished' } as const;

export const sleepContent = (waitMs = 0): ItemContent => ({
  kind: 'tool',
  name: 'clock.sleep',
  input: JSON.stringify({ duration_ms: waitMs }),
  output: '',
  waitMs,
});

export function hookPromptContent(fragments: unknown): ItemContent {
  const texts = stringsOf(listOf(fragments).map((fragment) => fieldsOf(fragment).text));
  return { kind: 'notice', level: 'info', text: `A hook told Codex: ${texts.join('\n')}` };
}

/** An output that a client or another thread handed in, with no call before it. */
export const givenOutputContent = ({ namespace, name, output }: Fields): ItemContent => ({
  kind: 'tool',
  name: stringsOf([namespace, name]).join('.'),
  input: '',
  output: stringOf(output) ?? listOf(output).map(textOfBlock).join('\n'),
});

/** A provider's error often arrives as its JSON body, of which only the message is for people. */
export function describeError(error: { message: string; additionalDetails?: string | null }): string {
  const body = parseFields(error.message);
  const text = stringOf(fieldsOf(body?.error).message) ?? stringOf(body?.detail) ?? error.message;
  return error.additionalDetails ? `${text} (${error.additionalDetails})` : text;
}

const GOAL_ENDS: Record<string, string> = {
  complete: 'The goal is reached',
  blocked: 'The goal is blocked',
  usagelimited: 'The usage limit stopped the goal',
  budgetlimited: 'The goal is out of its token budget',
};

/** Nothing while the goal goes on, or was only paused. */
export function goalEnd({ status, objective }: Fields): (ItemContent & { kind: 'notice' }) | undefined {
  const end = GOAL_ENDS[String(status).replace('_', '').toLowerCase()];
  const level = status === 'complete' ? 'info' : 'warning';
  return end ? { kind: 'notice', level, text: `${end}: ${stringOf(objective) ?? ''}` } : undefined;
}
