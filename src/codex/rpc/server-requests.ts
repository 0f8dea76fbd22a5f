import type { Approval, ApprovalSubject, Decision, FileChange, Reply } from '../../thread/model.ts';
import { scriptOf } from '../shell-words.ts';
import type { ServerRequest } from './client.ts';
import { decodeFields, decodeQuestion } from './decode-form.ts';
import type * as Wire from './protocol.ts';

/** How a request from the server gets its answer. */
export type Handling =
  | { readonly by: 'person'; readonly approval: Approval; reply(reply: Reply): unknown }
  /** It asks for a service of the client, which codexy refuses so that the turn goes on. */
  | { readonly by: 'default'; readonly warning: string };

/** `changesOf` gives the changes of a patch item, which come with the item and not with its request. */
export function decodeRequest(request: ServerRequest, changesOf: (itemId: string) => readonly FileChange[]): Handling {
  const id = String(request.id);
  const { method, params } = request;
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return commandApproval(id, params);
    case 'item/fileChange/requestApproval': {
      const changes = changesOf(params.itemId);
      // A patch that began before we joined may be unknown, and what cannot be shown cannot be allowed.
      const decisions: Decision[] =
        changes.length > 0 ? ['once', 'session', 'decline', 'cancel'] : ['decline', 'cancel'];
      return {
        by: 'person',
        approval: { ...origin(id, params), subject: { kind: 'patch', changes }, decisions },
        reply: (decision) => ({ decision: wireDecision(decision) }),
      };
    }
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
    case 'item/tool/requestUserInput':
      return questions(id, params);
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

const wireDecision = (reply: Reply) => (typeof reply === 'string' ? WIRE_DECISIONS[reply] : 'decline');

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
            isInput: params.kind === 'writeStdin' || undefined,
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
    reply: (decision) => ({ decision: (decision === 'prefix' && amendment) || wireDecision(decision) }),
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

function questions(id: string, params: Wire.ToolRequestUserInputParams): Handling {
  const subject = { kind: 'form', message: '', fields: params.questions.map(decodeQuestion) } as const;
  return {
    by: 'person',
    approval: { ...origin(id, params), subject, decisions: ['decline', 'cancel'] },
    reply: (reply) => ({
      answers: Object.fromEntries(
        Object.entries(typeof reply === 'object' ? reply : {}).map(([id, answers]) => [id, { answers }]),
      ),
    }),
  };
}

function elicitation(id: string, params: Wire.McpServerElicitationRequestParams): Handling {
  const meta = (params._meta ?? {}) as { codex_approval_kind?: string; tool_params?: unknown; persist?: unknown };
  const { threadId, serverName: server } = params;
  const message = 'message' in params ? params.message : params.title;
  const asking = (subject: ApprovalSubject, ...ways: Decision[]): Handling => ({
    by: 'person',
    approval: { id, threadId, subject, decisions: [...ways, 'decline', 'cancel'] },
    reply(reply) {
      if (reply === 'decline' || reply === 'cancel') return { action: reply };
      if (typeof reply === 'object') return { action: 'accept', content: reply };
      const _meta = reply === 'session' ? { persist: 'session' } : null;
      return { action: 'accept', content: params.mode === 'url' ? null : {}, _meta };
    },
  });
  if (meta.codex_approval_kind === 'mcp_tool_call') {
    const input = meta.tool_params === undefined ? '' : JSON.stringify(meta.tool_params);
    const tool = { kind: 'tool', server, message, input } as const;
    return [meta.persist].flat().includes('session') ? asking(tool, 'once', 'session') : asking(tool, 'once');
  }
  const form = { kind: 'form', server, message, fields: [] } as const;
  if (params.mode === 'url') return asking({ ...form, link: params.url }, 'once');
  const fields = 'requestedSchema' in params ? decodeFields(params.requestedSchema) : undefined;
  if (!fields) return asking(form);
  return fields.length > 0 ? asking({ ...form, fields }) : asking(form, 'once');
}
