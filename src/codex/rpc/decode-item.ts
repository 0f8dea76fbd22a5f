import type { FileChange, Item, ItemContent, ItemState, Turn } from '../../thread/model.ts';
import {
  answerContent,
  describeError,
  givenOutputContent,
  hookPromptContent,
  looksIn,
  REVIEW_END,
  reasoningContent,
  reviewStart,
  sleepContent,
  textOfBlock,
} from '../item-content.ts';
import { scriptOf } from '../shell-words.ts';
import type * as Wire from './protocol.ts';
import { decodeInput } from './user-input.ts';

export const fromSeconds = (seconds: number | null | undefined) => (seconds == null ? undefined : seconds * 1000);

export function decodeTurnHead(turn: Wire.Turn): Omit<Turn, 'items'> {
  return {
    id: turn.id,
    state: turn.status === 'inProgress' ? 'running' : turn.status,
    startedAt: fromSeconds(turn.startedAt),
    completedAt: fromSeconds(turn.completedAt),
    durationMs: turn.durationMs ?? undefined,
    error: turn.error ? describeError(turn.error) : undefined,
  };
}

/** A review stores its reviewer's turn too, with only a prompt and no end. That one is left out. */
export function decodeTurns(turns: readonly Wire.Turn[]): Turn[] {
  const reviews = new Set(turns.filter(({ items }) => items[0]?.type === 'enteredReviewMode').map(({ id }) => id));
  const isReviewers = ({ rootTurnId, items }: Wire.Turn) =>
    reviews.has(rootTurnId ?? '') && items.length === 1 && items[0]?.type === 'userMessage';
  return turns.filter((turn) => !isReviewers(turn)).map(decodeTurn);
}

function decodeTurn(turn: Wire.Turn): Turn {
  const items = turn.items.map((wire): Item => {
    const item = decodeItem(wire, 'completed');
    return item.state === 'running' && turn.status !== 'inProgress' ? { ...item, state: 'interrupted' } : item;
  });
  return { ...decodeTurnHead(turn), items };
}

/** `otherwise` is the state of an item that has no status of its own. */
export function decodeItem(item: Wire.ThreadItem, otherwise: ItemState): Item {
  return {
    ...contentOf(item),
    id: item.id,
    state: 'status' in item ? (STATES[item.status] ?? otherwise) : otherwise,
    startedAt: item.startedAtMs ?? undefined,
    completedAt: item.completedAtMs ?? undefined,
    durationMs: 'status' in item && 'durationMs' in item ? (item.durationMs ?? undefined) : undefined,
  };
}

const STATES: Record<string, ItemState> = {
  inProgress: 'running',
  completed: 'completed',
  failed: 'failed',
  declined: 'declined',
  interrupted: 'interrupted',
};

export function decodeChanges(changes: Wire.FileUpdateChange[]): FileChange[] {
  return changes.map(({ path, kind, diff }) => ({
    path,
    kind: kind.type,
    movedTo: (kind.type === 'update' && kind.move_path) || undefined,
    diff,
  }));
}

function contentOf(item: Wire.ThreadItem): ItemContent {
  switch (item.type) {
    case 'userMessage':
      return { kind: 'user', ...decodeInput(item.content), clientId: item.clientId ?? undefined };
    case 'agentMessage':
      return answerContent(item.text, item);
    case 'reasoning':
      return reasoningContent(item.summary, item.content);
    case 'plan':
      return { kind: 'proposal', text: item.text };
    case 'commandExecution':
      return {
        kind: 'command',
        command: scriptOf(item.command),
        cwd: item.cwd,
        output: item.aggregatedOutput ?? '',
        exitCode: item.exitCode ?? undefined,
        looks: looksIn(item.commandActions),
        byUser: item.source === 'userShell' || undefined,
      };
    case 'fileChange':
      return { kind: 'patch', changes: decodeChanges(item.changes) };
    case 'mcpToolCall':
      return {
        kind: 'tool',
        name: `${item.server}.${item.tool}`,
        input: JSON.stringify(item.arguments),
        output: item.error?.message ?? item.result?.content.map(textOfBlock).join('\n') ?? '',
      };
    case 'dynamicToolCall':
      return {
        kind: 'tool',
        name: item.tool,
        input: JSON.stringify(item.arguments),
        output: item.contentItems?.map(textOfBlock).join('\n') ?? '',
      };
    case 'webSearch':
      return { kind: 'search', query: item.query || (item.action && 'url' in item.action && item.action.url) || '' };
    case 'imageView':
      return { kind: 'image', generated: false, path: item.path };
    case 'imageGeneration':
      return { kind: 'image', generated: true, path: item.savedPath };
    case 'collabAgentToolCall':
      return { kind: 'subagent', action: item.tool, threadIds: item.receiverThreadIds, text: item.prompt ?? '' };
    case 'subAgentActivity':
      return { kind: 'subagent', action: item.kind, threadIds: [item.agentThreadId], text: item.agentPath };
    case 'contextCompaction':
      return { kind: 'compaction' };
    case 'enteredReviewMode':
      return reviewStart(item.review);
    case 'exitedReviewMode':
      return REVIEW_END;
    case 'sleep':
      return sleepContent(item.durationMs);
    case 'hookPrompt':
      return hookPromptContent(item.fragments);
    case 'functionCallOutput':
      return givenOutputContent(item);
    default:
      return { kind: 'unknown', type: (item satisfies never as { type: string }).type };
  }
}
