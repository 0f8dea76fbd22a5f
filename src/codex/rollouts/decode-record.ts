import { type Fields, fieldsOf, listOf, numberOf, stringOf, stringsOf } from '../../base/fields.ts';
import type { ContextRole, ItemContent, Place, Tokens, Usage } from '../../thread/model.ts';
import { answerContent, describeError, reasoningContent, textOfBlock } from '../item-content.ts';
import { callContent, queryOf } from './decode-call.ts';
import { durationOf, resultContent, resultState } from './decode-result.ts';
import type { Entry, EntryContent } from './entry.ts';
import { type Message, messageIn, originsOf, textsOf } from './messages.ts';
import { type RolloutRecord, timeOf } from './record.ts';
import { isInherited, type Segment } from './segments.ts';

/** Stands in a prompt's `images` for one whose bytes are among its `pictures`. */
const INLINE_IMAGE = 'inline image';

/** Bookkeeping, and the first halves of what is recorded again when it ends. */
const SILENT =
  /^(world_state|inter_agent_communication_metadata|ghost_snapshot|item_started|dynamic_tool_call_request|\w+_begin)$/;

/** The entry of the record at an offset of a segment. A replayed copy bears the time of the fork, which is dropped. */
export function entryOf(record: RolloutRecord, segment: Segment, offset: number): Entry | undefined {
  const inherited = isInherited(segment, record);
  const isCopy = inherited && !segment.inherited;
  return decodeRecord(
    isCopy ? { ...record, at: undefined, bare: true } : record,
    { path: segment.path, offset },
    inherited,
  );
}

export function decodeRecord(record: RolloutRecord, place: Place, inherited: boolean): Entry | undefined {
  const content = contentOf(record);
  if (!content) return undefined;
  const { payload, at, clipped } = record;
  const images = content.is === 'item' || content.is === 'output' ? inlineImages(record) : [];
  const pictures = images.length > 0 ? images.map((_, index) => ({ ...place, index })) : undefined;
  const turnId = stringOf(payload.turn_id) || undefined;
  return Object.assign(content, { place, at, turnId, inherited, pictures, clipped: clipped && !pictures });
}

/** The images inside a record, as data URLs. */
export function inlineImages({ payload }: RolloutRecord): string[] {
  const item = fieldsOf(payload.item ?? payload);
  const generated = /^image_?gen/i.test(String(item.kind ?? item.type)) && stringOf(item.result);
  if (generated) return [`data:image/png;base64,${generated}`];
  const parts = [item.content, item.output, item.images].flatMap(listOf);
  return stringsOf(parts.map((part) => fieldsOf(part).image_url ?? part)).filter((url) => url.startsWith('data:'));
}

export function usageIn({ type, payload }: RolloutRecord): Usage | undefined {
  if (type !== 'event_msg' || payload.type !== 'token_count') return undefined;
  const info = fieldsOf(payload.info);
  const total = tokensOf(info.total_token_usage);
  return total && { total, last: tokensOf(info.last_token_usage), contextWindow: numberOf(info.model_context_window) };
}

export const startsTurn = ({ type, payload }: RolloutRecord) =>
  type === 'event_msg' && (payload.type === 'task_started' || payload.type === 'turn_started');

function contentOf(record: RolloutRecord): EntryContent | undefined {
  const { type, payload, at } = record;
  if (SILENT.test(stringOf(payload.type) ?? type)) return undefined;
  const message = messageIn(record);
  if (type === 'response_item') return modelContent(payload, message);
  if (type === 'event_msg') return eventContent(record, message);
  switch (type) {
    case 'session_meta': {
      const system = stringOf(fieldsOf(payload.base_instructions).text);
      // Before `base_instructions`, this field held the user's AGENTS.md.
      const given = stringOf(payload.instructions);
      return system ? context('system', system) : given ? context('developer', given) : undefined;
    }
    case 'turn_context':
      return settings(payload, true);
    case 'token_usage_record': {
      const [model, responseId] = [payload.model, payload.response_id].map(stringOf);
      return { is: 'response', step: { tokens: tokensOf(payload.usage), model, responseId, completedAt: at } };
    }
    case 'compacted': {
      // The history is a repeat, except that a change of model puts its prompt there and nowhere else.
      const system = listOf(payload.replacement_history)
        .map(fieldsOf)
        .findLast((item) => roleOf(item) === 'system');
      const content = { kind: 'compaction', summary: stringOf(payload.message) || undefined } as const;
      return { is: 'item', form: 'model', content, system: system && textOf(system) };
    }
    default:
      return modelItem({ kind: 'unknown', type });
  }
}

const modelItem = (content: ItemContent, id?: string): EntryContent => ({ is: 'item', form: 'model', content, id });
const context = (role: ContextRole, text: string, author?: string) =>
  modelItem({ kind: 'context', role, text, author });
const jsonOf = (value: unknown) => stringOf(value) ?? JSON.stringify(value) ?? '';

const textOf = (message: Fields) => textsOf(message.content).join('\n');

function roleOf(message: Fields): ContextRole {
  if (message.role === 'user') return 'user';
  const isPrompt = originsOf(message)[0] === 'model.base_instructions' || textOf(message).startsWith('<model_switch>');
  return message.role === 'system' || (message.role === 'developer' && isPrompt) ? 'system' : 'developer';
}

function modelContent(payload: Fields, message?: Message): EntryContent {
  const type = stringOf(payload.type) ?? 'response_item';
  const id = stringOf(payload.call_id ?? payload.id);
  if (message) return modelItem(messageContent(message, payload), id);
  switch (type) {
    case 'message':
      return context(roleOf(payload), textOf(payload));
    case 'agent_message':
      return context('agent', textOf(payload), stringOf(payload.author));
    case 'additional_tools':
      return context('tools', jsonOf(payload.tools));
    case 'reasoning':
      return modelItem(reasoningContent(textsOf(payload.summary), textsOf(payload.content)), id);
    case 'web_search_call':
      return modelItem({ kind: 'search', query: queryOf(fieldsOf(payload.action)) }, id);
    case 'image_generation_call':
      return modelItem({ kind: 'image', generated: true }, id);
  }
  if (type.endsWith('_call')) {
    const tool = stringOf(payload.name) ?? type.slice(0, -'_call'.length);
    const name = stringsOf([payload.namespace, tool]).join('.');
    const input = jsonOf(payload.arguments ?? payload.input ?? payload.action);
    return { is: 'call', id, name, input, content: callContent(tool, name, input) };
  }
  if (!type.endsWith('_output')) return modelItem({ kind: 'unknown', type });
  const { output, tools } = payload;
  if (!Array.isArray(output)) return { is: 'output', id, output: jsonOf(fieldsOf(output).content ?? output ?? tools) };
  const blocks = output
    .map(textOfBlock)
    .map((text, at) => (at === output.length - 1 || text.endsWith('\n') ? text : `${text}\n`));
  return { is: 'output', id, output: blocks.join('') };
}

function eventContent(record: RolloutRecord, message?: Message): EntryContent | undefined {
  const { payload, at } = record;
  if (startsTurn(record)) return { is: 'turnStart', startedAt: timeOf(payload.started_at) };
  switch (payload.type) {
    case 'task_complete':
    case 'turn_complete':
    case 'turn_aborted': {
      const error = errorOf(payload.error);
      const turn = {
        state: payload.type === 'turn_aborted' ? 'interrupted' : error ? 'failed' : 'completed',
        error,
        completedAt: at ?? timeOf(payload.completed_at),
        durationMs: numberOf(payload.duration_ms),
        timeToFirstTokenMs: numberOf(payload.time_to_first_token_ms),
        finalMessage: stringOf(payload.last_agent_message),
      } as const;
      return { is: 'turnEnd', turn };
    }
    case 'token_count': {
      const usage = usageIn(record);
      return usage && { is: 'usage', usage };
    }
    case 'error':
      return { is: 'error', text: errorOf(payload) ?? '' };
    case 'thread_rolled_back':
      return { is: 'rollback', turns: numberOf(payload.num_turns) ?? 0 };
    case 'thread_settings_applied':
      return settings(fieldsOf(payload.thread_settings), false);
    case 'thread_name_updated':
      return { is: 'name', name: stringOf(payload.thread_name) ?? '' };
  }
  const isItem = payload.type === 'item_completed';
  const item = isItem ? fieldsOf(payload.item) : payload;
  const content = message ? messageContent(message, item) : resultContent(item);
  return {
    is: 'item',
    form: isItem ? 'item' : 'event',
    content: content ?? { kind: 'unknown', type: stringOf(item.type) ?? record.type },
    id: isItem || content ? stringOf(item.call_id ?? item.event_id ?? item.id) : undefined,
    state: resultState(item),
    startedAt: numberOf(payload.started_at_ms) || undefined,
    completedAt: numberOf(payload.completed_at_ms) || undefined,
    durationMs: durationOf(item),
  };
}

function messageContent({ kind, text }: Message, item: Fields): ItemContent {
  if (kind === 'assistant') return answerContent(text, item);
  const parts = listOf(item.content).map(fieldsOf);
  const named = [
    parts.map((part) => part.image_url ?? (part.type === 'local_image' && part.path)),
    item.images,
    item.local_images,
  ];
  const images = stringsOf(named.flat()).map((url) => (url.startsWith('data:') ? INLINE_IMAGE : url));
  return { kind, text, images, clientId: stringOf(item.client_id) };
}

function settings({ model, effort, reasoning_effort, cwd }: Fields, ofTurn: boolean): EntryContent {
  return {
    is: 'settings',
    ofTurn,
    model: stringOf(model),
    effort: stringOf(effort ?? reasoning_effort),
    cwd: stringOf(cwd),
  };
}

function errorOf(error: unknown): string | undefined {
  const message = stringOf(fieldsOf(error).message ?? error);
  return message && describeError({ message, additionalDetails: stringOf(fieldsOf(error).additional_details) });
}

function tokensOf(value: unknown): Tokens | undefined {
  const usage = fieldsOf(value);
  const total = numberOf(usage.total_tokens);
  if (total === undefined) return undefined;
  return {
    input: numberOf(usage.input_tokens),
    cachedInput: numberOf(usage.cached_input_tokens),
    output: numberOf(usage.output_tokens),
    reasoning: numberOf(usage.reasoning_output_tokens),
    total,
  };
}
