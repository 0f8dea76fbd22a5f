import { type Fields, fieldsOf, listOf, numberOf, parseFields, stringOf } from '../base/fields.ts';
import { describeError } from './item-content.ts';
import { scriptOf } from './shell-words.ts';

export interface ExecUsage {
  readonly inputTokens: number | null;
  readonly cachedInputTokens: number | null;
  readonly outputTokens: number | null;
}

/** What a line of `codex exec --json` says. */
export type ExecEvent =
  | { readonly type: 'thread'; readonly threadId: string }
  | { readonly type: 'began' }
  | { readonly type: 'step' | 'message'; readonly text: string }
  | { readonly type: 'completed'; readonly usage: ExecUsage }
  | { readonly type: 'failed'; readonly error: string };

/** The thread's id, from the start of the output. */
export const threadIdIn = (head: string) => stringOf(parseFields(head.split('\n')[0] ?? '')?.thread_id);

/** Nothing for a line that is damaged or unknown. */
export function decodeExecLine(line: string): ExecEvent | undefined {
  const fields = parseFields(line) ?? {};
  const item = fieldsOf(fields.item);
  switch (fields.type) {
    case 'thread.started':
      return typeof fields.thread_id === 'string' ? { type: 'thread', threadId: fields.thread_id } : undefined;
    case 'turn.started':
      return { type: 'began' };
    case 'turn.completed':
      return { type: 'completed', usage: usageOf(fieldsOf(fields.usage)) };
    case 'turn.failed':
      return { type: 'failed', error: reasonOf(fieldsOf(fields.error)) || 'The turn failed.' };
    // A retry is reported in this way too, so it ends nothing.
    case 'error':
      return step(reasonOf(fields));
    case 'item.started':
    case 'item.updated':
      return step(stepOf(item, true));
    case 'item.completed':
      if (item.type === 'agent_message') return { type: 'message', text: textOf(item.text) };
      return step(stepOf(item, false));
    default:
      return undefined;
  }
}

const textOf = (value: unknown) => stringOf(value) ?? '';
const step = (text: string): ExecEvent | undefined => (text ? { type: 'step', text } : undefined);

const reasonOf = ({ message }: Fields) => describeError({ message: textOf(message) });

export const usageOf = (usage: Fields): ExecUsage => ({
  inputTokens: numberOf(usage.input_tokens) ?? null,
  cachedInputTokens: numberOf(usage.cached_input_tokens) ?? null,
  outputTokens: numberOf(usage.output_tokens) ?? null,
});

function stepOf(item: Fields, running: boolean): string {
  const verb = (doing: string, done: string) => (running ? doing : item.status === 'failed' ? 'Failed:' : done);
  switch (item.type) {
    case 'reasoning':
      return textOf(item.text).replaceAll('**', '');
    case 'command_execution':
      return `${verb('Running', 'Ran')} ${scriptOf(textOf(item.command))}`;
    case 'file_change': {
      const files = listOf(item.changes).map((change) => textOf(fieldsOf(change).path).split('/').at(-1));
      return `${verb('Editing', 'Edited')} ${files.join(', ')}`;
    }
    case 'mcp_tool_call':
      return `${verb('Calling', 'Called')} ${textOf(item.server)}.${textOf(item.tool)}`;
    case 'web_search':
      return running ? '' : `Searched for ${textOf(item.query)}`;
    case 'collab_tool_call':
      return running ? 'Waiting for subagents' : '';
    case 'todo_list':
      return textOf(
        listOf(item.items)
          .map(fieldsOf)
          .find(({ completed }) => !completed)?.text,
      );
    case 'error':
      return reasonOf(item);
    default:
      return '';
  }
}
