// What the engine itself records of a finished item: `item_completed` now, and an event of its own before.

import { fileURLToPath } from 'node:url';
import { attempt } from '../../base/errors.ts';
import { type Fields, fieldsOf, listOf, numberOf, stringOf, stringsOf } from '../../base/fields.ts';
import type { FileChange, ItemContent, ItemState } from '../../thread/model.ts';
import {
  givenOutputContent,
  goalEnd,
  hookPromptContent,
  looksIn,
  REVIEW_END,
  reasoningContent,
  reviewStart,
  sleepContent,
  textOfBlock,
} from '../item-content.ts';
import { agentAction, commandOf, queryOf } from './decode-call.ts';

const COLLAB_ACTIONS: Record<string, string> = {
  collab_agent_spawn_end: 'spawnAgent',
  collab_agent_interaction_end: 'sendInput',
  collab_waiting_end: 'wait',
  collab_close_end: 'closeAgent',
  collab_resume_end: 'resumeAgent',
};

export function resultContent(item: Fields): ItemContent | undefined {
  const type = stringOf(item.type === 'Extension' ? item.kind : item.type) ?? '';
  const text = (value: unknown) => stringOf(value) ?? '';
  switch (type) {
    case 'Reasoning':
      return reasoningContent(stringsOf(item.summary_text), stringsOf(item.raw_content));
    case 'agent_reasoning':
    case 'agent_reasoning_raw_content':
      return { kind: 'reasoning', text: text(item.text) };
    case 'Plan':
      return { kind: 'proposal', text: text(item.text) };
    case 'CommandExecution':
    case 'exec_command_end': {
      const output = stringOf(item.aggregated_output) ?? text(item.stdout) + text(item.stderr);
      const exitCode = numberOf(item.exit_code);
      const [looks, byUser] = [looksIn(item.parsed_cmd), item.source === 'user_shell' || undefined];
      return {
        kind: 'command',
        command: commandOf(item.command),
        cwd: pathOf(item.cwd),
        output,
        exitCode,
        looks,
        byUser,
      };
    }
    case 'FileChange':
    case 'patch_apply_end':
      return { kind: 'patch', changes: Object.entries(fieldsOf(item.changes)).map(changeOf) };
    case 'McpToolCall':
    case 'mcp_tool_call_end': {
      const { server, tool, arguments: args } = fieldsOf(item.invocation ?? item);
      const error = stringOf(fieldsOf(item.error).message ?? fieldsOf(item.result).Err);
      const output = error ?? listOf(mcpResult(item).content).map(textOfBlock).join('\n');
      return { kind: 'tool', name: `${text(server)}.${text(tool)}`, input: JSON.stringify(args ?? null), output };
    }
    case 'DynamicToolCall':
    case 'dynamic_tool_call_response': {
      const output = listOf(item.content_items).map(textOfBlock).join('\n');
      return { kind: 'tool', name: text(item.tool), input: JSON.stringify(item.arguments ?? null), output };
    }
    case 'WebSearch':
    case 'web.search':
    case 'web_search_end':
      return { kind: 'search', query: text(item.query) || queryOf(fieldsOf(item.action)) };
    case 'ImageView':
    case 'view_image_tool_call':
      return { kind: 'image', generated: false, path: pathOf(item.path) };
    case 'ImageGeneration':
    case 'image_gen.generation':
    case 'image_generation_end':
      return { kind: 'image', generated: true, path: pathOf(item.saved_path ?? item.savedPath) };
    case 'SubAgentActivity':
    case 'sub_agent_activity': {
      const threadIds = stringsOf([item.agent_thread_id]);
      return { kind: 'subagent', action: text(item.kind), threadIds, text: text(item.agent_path) };
    }
    case 'ContextCompaction':
    case 'context_compacted':
      return { kind: 'compaction' };
    case 'EnteredReviewMode':
    case 'entered_review_mode':
      return reviewStart(text(item.user_facing_hint));
    case 'ExitedReviewMode':
    case 'exited_review_mode':
      return REVIEW_END;
    case 'Sleep':
    case 'clock.sleep':
      return sleepContent(numberOf(item.durationMs ?? item.duration_ms));
    case 'HookPrompt':
      return hookPromptContent(item.fragments);
    case 'FunctionCallOutput':
      return givenOutputContent(item);
    case 'stream_error':
      return { kind: 'notice', level: 'retry', text: text(item.message) };
    case 'thread_goal_updated': {
      const goal = fieldsOf(item.goal);
      return (
        goalEnd(goal) ?? { kind: 'notice', level: 'info', text: `Goal ${text(goal.status)}: ${text(goal.objective)}` }
      );
    }
    default: {
      const action = type === 'CollabAgentToolCall' ? agentAction(text(item.tool)) : stringOf(COLLAB_ACTIONS[type]);
      if (action === undefined) return undefined;
      const ids = [item.receiver_thread_ids, item.receiver_thread_id, item.new_thread_id];
      const threadIds = stringsOf([...ids, Object.keys(fieldsOf(item.statuses))].flat());
      return { kind: 'subagent', action, threadIds, text: text(item.prompt) };
    }
  }
}

export function resultState(item: Fields): ItemState {
  const { status } = item;
  if (status === 'failed' || status === 'declined' || status === 'interrupted') return status;
  if (status === 'in_progress' && 'command' in item && numberOf(item.exit_code) === undefined) return 'running';
  const hasError = item.success === false || mcpResult(item).isError === true || 'Err' in fieldsOf(item.result);
  return hasError || (status === undefined && numberOf(item.exit_code)) ? 'failed' : 'completed';
}

export function durationOf(item: Fields): number | undefined {
  const { secs, nanos } = fieldsOf(item.duration);
  return typeof secs === 'number' ? secs * 1000 + Math.floor((numberOf(nanos) ?? 0) / 1e6) : undefined;
}

const mcpResult = ({ result }: Fields) => fieldsOf(fieldsOf(result).Ok ?? result);

function changeOf([path, value]: [string, unknown]): FileChange {
  const { type, content, unified_diff, move_path } = fieldsOf(value);
  const kind = type === 'add' || type === 'delete' ? type : 'update';
  return {
    path: pathOf(path) ?? path,
    kind,
    movedTo: pathOf(move_path),
    diff: stringOf(unified_diff ?? content) ?? '',
  };
}

function pathOf(value: unknown): string | undefined {
  const path = stringOf(value);
  return path?.startsWith('file://') ? (attempt(() => fileURLToPath(path)) ?? path) : path;
}
