import type { Approval, Decision, FileChange } from '../../thread/model.ts';
import { scriptOf } from '../shell-words.ts';
import type { ServerRequest } from './client.ts';
import type * as Wire from './protocol.ts';

/** How a request from the server gets its answer. */
export type Handling =
  | { readonly by: 'person'; readonly approval: Approval; reply(decision: Decision): unknown }
  /** codexy has no prompt for it, and declines so that the turn goes on. Without `reply`, the answer is an error. */
  | { readonly by: 'default'; readonly warning: string; readonly reply?: unknown };

/** `changesOf` gives the changes of a patch item, which come with the item and not with its request. */
export function decodeRequest(request: ServerRequest, changesOf: (itemId: string) => readonly FileChange[]): Handling {
  const id = String(request.id);
  const { method, params } = request;
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return commandApproval(id, params);
    case 'item/fileChange/requestApproval':
      return {
        by: 'person',
        approval: {
          ...origin(id, params),
          subject: { kind: 'patch', changes: changesOf(params.itemId) },
          decisions: ['once', 'session', 'decline', 'cancel'],
        },
        reply: (decision) => ({ decision: WIRE_DECISIONS[decision] }),
      };
    case 'item/permissions/requestApproval':
      return {
        by: 'person',
        approval: {
          ...origin(id, params),
          subject: { kind: 'access', grants: grantsOf(params.permissions) },
          decisions: ['once', 'session', 'decline'],
        },
        reply: (decision) => ({
          permissions: decision === 'once' || decision === 'session' ? params.permissions : {},
          scope: decision === 'session' ? 'session' : 'turn',
        }),
      };
    case 'mcpServer/elicitation/request':
      return elicitation(id, params);
    case 'item/tool/requestUserInput': {
      const questions = params.questions.map(({ question }) => question).join(' ');
      return { by: 'default', warning: `Answer in a message: ${questions}`, reply: { answers: {} } };
    }
    default:
      return { by: 'default', warning: `Codex asked for ${method}, which codexy does not provide.` };
  }
}

const WIRE_DECISIONS = {
  once: 'accept',
  session: 'acceptForSession',
  prefix: 'accept',
  decline: 'decline',
  cancel: 'cancel',
} as const;

function origin(id: string, params: { threadId: string; itemId: string; reason?: string | null }) {
  return { id, threadId: params.threadId, itemId: params.itemId, reason: params.reason ?? undefined };
}

function commandApproval(id: string, params: Wire.CommandExecutionRequestApprovalParams): Handling {
  const offered = params.availableDecisions ?? [];
  const amendment = offered.find((one) => typeof one === 'object' && 'acceptWithExecpolicyAmendment' in one);
  const words = amendment?.acceptWithExecpolicyAmendment.execpolicy_amendment;
  const host = params.networkApprovalContext?.host;
  return {
    by: 'person',
    approval: {
      ...origin(id, params),
      subject: host
        ? { kind: 'access', grants: [`network access to ${host}`] }
        : {
            kind: 'command',
            command: scriptOf(params.command ?? ''),
            cwd: params.cwd ?? undefined,
            prefix: words && scriptOf(words),
            grants: params.additionalPermissions ? grantsOf(params.additionalPermissions) : [],
          },
      // `decline` works although the engine does not offer it.
      decisions: [
        'once',
        ...(offered.includes('acceptForSession') ? (['session'] as const) : []),
        ...(amendment ? (['prefix'] as const) : []),
        'decline',
        'cancel',
      ],
    },
    reply: (decision) => ({ decision: (decision === 'prefix' && amendment) || WIRE_DECISIONS[decision] }),
  };
}

function grantsOf({ network, fileSystem }: Wire.RequestPermissionProfile): string[] {
  const entries = fileSystem?.entries?.map(({ access, path }) => `${access} ${placeOf(path)}`) ?? [];
  const listed = (['read', 'write'] as const).flatMap(
    (how) => fileSystem?.[how]?.map((path) => `${how} ${path}`) ?? [],
  );
  return [...new Set([...(network?.enabled ? ['network access'] : []), ...entries, ...listed])];
}

function placeOf(place: Wire.FileSystemPath): string {
  if (place.type === 'path') return place.path;
  return place.type === 'glob_pattern' ? place.pattern : JSON.stringify(place.value);
}

function elicitation(id: string, params: Wire.McpServerElicitationRequestParams): Handling {
  const meta = (params._meta ?? {}) as { codex_approval_kind?: string; tool_params?: unknown };
  const message = 'message' in params ? params.message : params.title;
  if (meta.codex_approval_kind !== 'mcp_tool_call') {
    const warning = `Declined a form from the MCP server ${params.serverName}: ${message}`;
    return { by: 'default', warning, reply: { action: 'decline' } };
  }
  const input = meta.tool_params === undefined ? '' : JSON.stringify(meta.tool_params);
  return {
    by: 'person',
    approval: {
      id,
      threadId: params.threadId,
      subject: { kind: 'tool', server: params.serverName, message, input },
      decisions: ['once', 'decline', 'cancel'],
    },
    reply: (decision) => (decision === 'once' ? { action: 'accept', content: {} } : { action: decision }),
  };
}
