import type { ThreadEvent } from '../../thread/events.ts';
import type { ProseKind, ThreadFacts, Tokens } from '../../thread/model.ts';
import { describeError, goalEnd } from '../item-content.ts';
import type { Notification } from './client.ts';
import { decodeDelay } from './decode-delay.ts';
import { decodeChanges, decodeItem, decodeTurnHead } from './decode-item.ts';
import type * as Wire from './protocol.ts';

/** The engine repeats these with every turn, or at every resume. */
const ABOUT_SET_UP =
  /^(Model metadata for|Code Mode is unavailable|Under-development features|Codex is ignoring)|bubblewrap/;

/** The thread that a notification is about. Without one it concerns every thread. */
export function threadOf({ params }: Notification): string | undefined {
  return (params && 'threadId' in params && params.threadId) || undefined;
}

export function decodeNotification(notification: Notification): ThreadEvent[] {
  const { method, params, emittedAtMs: at } = notification;
  switch (method) {
    case 'turn/started':
    case 'turn/completed':
      return [{ type: 'turn', turn: decodeTurnHead(params.turn) }];
    case 'item/started': {
      const item = decodeItem({ startedAtMs: params.startedAtMs, ...params.item }, 'running');
      return [{ type: 'item', turnId: params.turnId, item }];
    }
    case 'item/completed': {
      const item = decodeItem({ completedAtMs: params.completedAtMs, ...params.item }, 'completed');
      return [{ type: 'item', turnId: params.turnId, item }];
    }
    case 'item/agentMessage/delta':
      return delta(params, 'assistant', params.delta);
    case 'item/plan/delta':
      return delta(params, 'proposal', params.delta);
    case 'item/reasoning/summaryTextDelta':
    case 'item/reasoning/textDelta':
      return delta(params, 'reasoning', params.delta);
    case 'item/reasoning/summaryPartAdded':
      return params.summaryIndex > 0 ? delta(params, 'reasoning', '\n\n') : [];
    case 'item/commandExecution/outputDelta':
      return delta(params, 'command', params.delta);
    case 'item/commandExecution/terminalInteraction':
      return [{ type: 'itemNews', itemId: params.itemId, at, input: params.stdin }];
    case 'item/mcpToolCall/progress':
      return [{ type: 'itemNews', itemId: params.itemId, progress: params.message }];
    case 'item/fileChange/patchUpdated':
      return [{ type: 'itemNews', itemId: params.itemId, changes: decodeChanges(params.changes) }];
    case 'turn/diff/updated':
      return [{ type: 'patched', turnId: params.turnId, patched: sizeOfDiff(params.diff) }];
    case 'thread/goal/updated': {
      const content = goalEnd(params.goal);
      return content && params.turnId ? [{ type: 'remark', turnId: params.turnId, at, content, isStanding: true }] : [];
    }
    case 'turn/plan/updated': {
      const steps = params.plan.map(({ step, status }) => ({ text: step, status }));
      const explanation = params.explanation ?? undefined;
      return [{ type: 'remark', turnId: params.turnId, at, content: { kind: 'plan', steps, explanation } }];
    }
    case 'error': {
      // An error that is not retried comes again as the turn's own.
      if (!params.willRetry) return [];
      const { turnId } = params;
      const content = { kind: 'notice', level: 'retry', text: describeError(params.error) } as const;
      return [
        { type: 'streamBroke', turnId },
        { type: 'remark', turnId, at, content },
      ];
    }
    case 'model/rerouted':
      return warning(`This turn went to ${params.toModel} instead of ${params.fromModel}.`);
    case 'warning':
      return warning(params.message, ABOUT_SET_UP.test(params.message));
    case 'model/verification':
      return params.verifications.length > 0
        ? warning('OpenAI asks that this account be verified before it is used for security work.', true)
        : [];
    case 'autoApprovalReview/strictReviewRequired':
      return warning('From here on, this turn’s actions are reviewed more strictly, which takes longer.');
    case 'mcpServer/oauthLogin/completed':
      return params.success
        ? warning(`You are now signed in to the MCP server ${params.name}.`)
        : warning(`Signing in to the MCP server ${params.name} failed${params.error ? `: ${params.error}` : '.'}`);
    case 'guardianWarning':
      return warning(params.message);
    case 'configWarning':
    case 'deprecationNotice':
      return warning([params.summary, params.details].filter(Boolean).join(' '), true);
    case 'mcpServer/startupStatus/updated':
      return params.error ? warning(params.error, true) : [];
    case 'serverRequest/resolved':
      return [{ type: 'approvalResolved', id: String(params.requestId) }];
    case 'thread/name/updated':
      return [{ type: 'facts', facts: { name: params.threadName } }];
    case 'thread/settings/updated': {
      const { cwd, model, effort, sandboxPolicy } = params.threadSettings;
      const settings = decodeSettings(params.threadSettings, sandboxPolicy);
      return [{ type: 'facts', facts: { cwd, model, effort: effort ?? undefined, ...settings } }];
    }
    case 'thread/tokenUsage/updated': {
      const { total, last, modelContextWindow } = params.tokenUsage;
      const usage = { total: tokens(total), last: tokens(last), contextWindow: modelContextWindow ?? undefined };
      return [{ type: 'facts', facts: { usage } }];
    }
    default:
      return decodeDelay(notification);
  }
}

function sizeOfDiff(diff: string) {
  const size = { files: 0, added: 0, removed: 0 };
  let isInHunk = false;
  for (const [start] of diff.matchAll(/(?<=^|\n)(?:diff --git |@@|[+-])/g)) {
    if (start.length > 1) isInHunk = start === '@@';
    if (start.startsWith('diff')) size.files++;
    else if (isInHunk && start !== '@@') size[start === '+' ? 'added' : 'removed']++;
  }
  return size;
}

const warning = (text: string, isStanding = false): ThreadEvent[] => [{ type: 'warning', text, isStanding }];

function delta(at: { turnId: string; itemId: string }, of: ProseKind | 'command', text: string): ThreadEvent[] {
  return [{ type: 'delta', turnId: at.turnId, itemId: at.itemId, of, text }];
}

function tokens(usage: Wire.TokenUsageBreakdown): Tokens {
  return {
    input: usage.inputTokens,
    cachedInput: usage.cachedInputTokens,
    output: usage.outputTokens,
    reasoning: usage.reasoningOutputTokens,
    total: usage.totalTokens,
  };
}

/** The fields that a start, a resume and a change of settings have in common. */
interface Settings
  extends Pick<Wire.ThreadSettings, 'approvalPolicy' | 'approvalsReviewer' | 'activePermissionProfile'> {
  readonly collaborationMode?: Wire.CollaborationMode | null;
}

export const SANDBOXES = {
  readOnly: 'read-only',
  workspaceWrite: 'workspace-write',
  dangerFullAccess: 'danger-full-access',
  externalSandbox: 'external',
} as const;

export function decodeSettings(settings: Settings, sandbox: Wire.SandboxPolicy): ThreadFacts {
  const { approvalPolicy, approvalsReviewer, activePermissionProfile, collaborationMode } = settings;
  return {
    planning: collaborationMode?.mode === 'plan',
    permissions: {
      profile: activePermissionProfile?.id,
      sandbox: SANDBOXES[sandbox.type] ?? sandbox.type,
      approval: typeof approvalPolicy === 'string' ? approvalPolicy : 'granular',
      autoReview: approvalsReviewer !== 'user',
    },
  };
}
