// What holds a turn up for a while: hooks, automatic review, a safety check and a renewed sign-in.

import type { ThreadEvent } from '../../thread/events.ts';
import { scriptOf } from '../shell-words.ts';
import type { Notification } from './client.ts';
import type * as Wire from './protocol.ts';

const HOOK_ENDS: Record<string, string> = { failed: 'failed', blocked: 'blocked this', stopped: 'stopped the turn' };
const REVIEW_ENDS: Record<string, string> = { denied: 'refused', timedOut: 'ran out of time on' };

export function decodeDelay({ method, params, emittedAtMs: at }: Notification): ThreadEvent[] {
  const delay = (key: string, text?: string): ThreadEvent => ({ type: 'delay', key, text });
  const warn = (turnId: string | null, text: string): ThreadEvent =>
    turnId
      ? { type: 'remark', turnId, at, content: { kind: 'notice', level: 'warning', text } }
      : { type: 'warning', text };
  switch (method) {
    case 'hook/started':
      return [delay(params.run.id, params.run.statusMessage ?? `Running the ${hookName(params.run)} hook`)];
    case 'hook/completed': {
      const { id, status, entries } = params.run;
      const told = entries.filter(({ kind }) => kind !== 'context').map(({ text }) => text);
      const end = HOOK_ENDS[status] ?? (told.length > 0 && 'says');
      const text = `The ${hookName(params.run)} hook ${end}${told.length > 0 ? `: ${told.join('\n')}` : '.'}`;
      return [delay(id), ...(end ? [warn(params.turnId, text)] : [])];
    }
    case 'item/autoApprovalReview/started':
      return [delay(params.reviewId, `Reviewing ${actionOf(params.action)}`)];
    case 'item/autoApprovalReview/completed': {
      const { status, rationale } = params.review;
      const end = REVIEW_ENDS[status];
      const text = `The automatic review ${end} ${actionOf(params.action)}${rationale ? `: ${rationale}` : '.'}`;
      return [delay(params.reviewId), ...(end ? [warn(params.turnId, text)] : [])];
    }
    case 'model/safetyBuffering/updated': {
      const faster = params.fasterModel ? `; /model ${params.fasterModel} is faster` : '';
      return [delay('safety', params.showBufferingUi ? `A safety check delays the answer${faster}` : undefined)];
    }
    case 'modelProvider/authRecoveryStarted':
      return [delay('signIn', params.message)];
    case 'modelProvider/authRecoveryCompleted':
      return [delay('signIn')];
    default:
      return [];
  }
}

/** As `hooks.json` spells it. */
const hookName = ({ eventName }: Wire.HookRunSummary) => eventName.replace(/./, (first) => first.toUpperCase());

function actionOf(action: Wire.GuardianApprovalReviewAction): string {
  switch (action.type) {
    case 'command':
      return `\`${scriptOf(action.command)}\``;
    case 'execve':
      return `\`${scriptOf(action.argv)}\``;
    case 'writeStdin':
      return 'input to a running command';
    case 'applyPatch':
      return `a patch to ${action.files.map((path) => path.split('/').at(-1)).join(', ')}`;
    case 'networkAccess':
      return `network access to ${action.host}`;
    case 'mcpToolCall':
      return `a call of ${action.server}.${action.toolName}`;
    default:
      return 'a request for more access';
  }
}
