import { type Fields, fieldsOf, listOf, stringOf, stringsOf } from '../../base/fields.ts';
import type { RolloutRecord } from './record.ts';

export interface Message {
  readonly kind: 'user' | 'assistant';
  readonly text: string;
}

const INJECTED =
  /^\s*(# AGENTS\.md instructions|<([a-z]+(?:_[a-z]+)+|skill|permissions instructions)[ >][\s\S]*<\/\2>\s*$)/;
const IDE_REQUEST = /^# (?:Context from my IDE setup|Files mentioned by the user):[\s\S]*?## My request for Codex:\s*/;
const IMAGE_TAG = /^<\/?image( [^\n]*)?>$/;

/** Codex also speaks in the user's role. Only its form tells such text from a prompt. */
export const isInjected = (text: string) => INJECTED.test(text);

/** What was typed, without the context that the IDE extension puts before it. */
export const typedText = (text: string) => text.replace(IDE_REQUEST, '');

export function textsOf(content: unknown): string[] {
  return stringsOf(listOf(content).map((part) => fieldsOf(part).text)).filter((text) => !IMAGE_TAG.test(text));
}

/** Where the parts of a message came from, such as `user.text`. Only newer versions say. */
export const originsOf = (message: Fields) =>
  stringsOf(fieldsOf(message.internal_chat_message_metadata_passthrough).content_item_kinds);

/** What the user or the assistant said in a record. A prompt is in one such record, and an answer often in two. */
export function messageIn({ type, payload, bare }: RolloutRecord): Message | undefined {
  if (type === 'response_item' && payload.type === 'message') {
    const texts = textsOf(payload.content);
    if (payload.role === 'assistant') return { kind: 'assistant', text: texts.join('') };
    if (!bare || payload.role !== 'user') return undefined;
    const origins = originsOf(payload);
    if (origins.length > 0)
      return origins.some((kind) => kind.startsWith('user.')) ? prompt(texts.join('\n')) : undefined;
    const typed = texts.filter((text) => !isInjected(text));
    return typed.length > 0 || texts.length === 0 ? prompt(typed.join('\n')) : undefined;
  }
  if (type !== 'event_msg') return undefined;
  if (payload.type === 'user_message') {
    const isContext = payload.kind === 'environment_context' || payload.kind === 'user_instructions';
    return isContext ? undefined : prompt(stringOf(payload.message) ?? '');
  }
  if (payload.type === 'agent_message') return { kind: 'assistant', text: stringOf(payload.message) ?? '' };
  if (payload.type !== 'item_completed') return undefined;
  const item = fieldsOf(payload.item);
  if (item.type === 'UserMessage') return prompt(textsOf(item.content).join('\n'));
  return item.type === 'AgentMessage' ? { kind: 'assistant', text: textsOf(item.content).join('') } : undefined;
}

const prompt = (text: string): Message => ({ kind: 'user', text: typedText(text) });
