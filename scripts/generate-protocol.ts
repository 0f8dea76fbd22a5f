// Writes src/codex/rpc/protocol.ts: the pinned engine's own types, cut down to the methods that codexy uses.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { embeddedEngine } from '../src/codex/executable.ts';

/** Each method that we call, with the name of its reply's type. Without one, the reply is not read. */
const CALLS: Record<string, string | undefined> = {
  initialize: 'InitializeResponse',
  'account/read': 'v2/GetAccountResponse',
  'server/diagnostics': 'v2/ServerDiagnosticsResponse',
  'thread/start': 'v2/ThreadStartResponse',
  'thread/resume': 'v2/ThreadResumeResponse',
  'thread/turns/list': 'v2/ThreadTurnsListResponse',
  'thread/backgroundTerminals/list': 'v2/ThreadBackgroundTerminalsListResponse',
  'thread/backgroundTerminals/terminate': undefined,
  'turn/start': 'v2/TurnStartResponse',
  'turn/steer': 'v2/TurnSteerResponse',
  'turn/interrupt': undefined,
  'thread/read': 'v2/ThreadReadResponse',
  'thread/list': 'v2/ThreadListResponse',
  'thread/loaded/list': 'v2/ThreadLoadedListResponse',
  'thread/archive': undefined,
  'thread/unarchive': undefined,
  'thread/delete': undefined,
  'thread/unsubscribe': undefined,
  'thread/name/set': 'v2/ThreadSetNameResponse',
  'thread/section/move': undefined,
  'thread/fork': 'v2/ThreadForkResponse',
  'thread/revert': undefined,
  'thread/queue/add': 'v2/ThreadQueueAddResponse',
  'thread/queue/list': 'v2/ThreadQueueListResponse',
  fuzzyFileSearch: 'FuzzyFileSearchResponse',
  'thread/shellCommand': undefined,
  'skills/list': 'v2/SkillsListResponse',
  'thread/settings/update': undefined,
  'turn/settings/update': 'v2/TurnSettingsUpdateResponse',
  'model/list': 'v2/ModelListResponse',
  'permissionProfile/list': 'v2/PermissionProfileListResponse',
  'account/rateLimits/read': 'v2/GetAccountRateLimitsResponse',
  'review/start': undefined,
  'thread/compact/start': undefined,
  'thread/goal/set': 'v2/ThreadGoalSetResponse',
  'thread/goal/get': 'v2/ThreadGoalGetResponse',
  'thread/goal/clear': 'v2/ThreadGoalClearResponse',
  'mcpServerStatus/list': 'v2/ListMcpServerStatusResponse',
  'config/read': 'v2/ConfigReadResponse',
  'config/batchWrite': undefined,
  'hooks/list': 'v2/HooksListResponse',
  'account/login/start': 'v2/LoginAccountResponse',
  'account/login/cancel': undefined,
  'account/logout': undefined,
  'thread/queue/delete': 'v2/ThreadQueueDeleteResponse',
  'thread/queue/start': undefined,
  'remoteControl/enable': 'v2/RemoteControlEnableResponse',
  'remoteControl/disable': undefined,
  'remoteControl/status/read': 'v2/RemoteControlStatusReadResponse',
  'remoteControl/pairing/start': 'v2/RemoteControlPairingStartResponse',
};

const NOTIFICATIONS = [
  'error',
  'warning',
  'configWarning',
  'deprecationNotice',
  'guardianWarning',
  'mcpServer/startupStatus/updated',
  'model/rerouted',
  'serverRequest/resolved',
  'thread/name/updated',
  'thread/settings/updated',
  'thread/tokenUsage/updated',
  'turn/started',
  'turn/completed',
  'turn/plan/updated',
  'item/started',
  'item/completed',
  'item/agentMessage/delta',
  'item/plan/delta',
  'item/reasoning/summaryPartAdded',
  'item/reasoning/summaryTextDelta',
  'item/commandExecution/outputDelta',
  'thread/started',
  'thread/status/changed',
  'thread/archived',
  'thread/unarchived',
  'thread/deleted',
  'thread/closed',
  'account/login/completed',
  'thread/queue/changed',
  'thread/reverted',
  'thread/goal/updated',
  'thread/goal/cleared',
  'turn/diff/updated',
  'hook/started',
  'hook/completed',
  'item/reasoning/textDelta',
  'item/mcpToolCall/progress',
  'item/commandExecution/terminalInteraction',
  'item/fileChange/patchUpdated',
  'item/autoApprovalReview/started',
  'item/autoApprovalReview/completed',
  'autoApprovalReview/strictReviewRequired',
  'model/safetyBuffering/updated',
  'model/verification',
  'modelProvider/authRecoveryStarted',
  'modelProvider/authRecoveryCompleted',
  'mcpServer/oauthLogin/completed',
  'account/updated',
  'account/rateLimits/updated',
];

const REQUESTS = [
  'item/commandExecution/requestApproval',
  'item/fileChange/requestApproval',
  'item/permissions/requestApproval',
  'item/tool/requestUserInput',
  'mcpServer/elicitation/request',
];

/** Types that codexy passes over without reading. They become `unknown`, which spares all that they refer to. */
const OPAQUE =
  /^(ResponseItem|McpElicitationSchema|CodexErrorInfo|DynamicToolSpec|MemoryCitation|Misalignment|AgentMessageModeration|McpAppUi|McpToolCallAppContext|SelectedCapabilityRoot|TurnEnvironmentParams|TurnToolOutput|ImageGenerationInputImage|AdditionalContextEntry|WorkspaceRouting|ThreadEnvironment|ThreadExtra|CyberAccessProgram)/;

const folder = mkdtempSync(join(tmpdir(), 'codexy-protocol-'));
const declarations = new Map<string, string>();
const read = (module: string) => readFileSync(join(folder, `${module}.ts`), 'utf8');
const importsOf = (module: string) =>
  [...read(module).matchAll(/^import type .* from "(.*)";$/gm)].map(([, path = '']) => join(dirname(module), path));

function include(module: string): string {
  const name = basename(module);
  if (declarations.has(name)) return name;
  const opaque = OPAQUE.test(name);
  const body = read(module).replace(/\/\*\*[\s\S]*?\*\/|^(import|\/\/).*$/gm, '');
  declarations.set(name, opaque ? `export type ${name} = unknown;` : body.replace(/\s+/g, ' ').trim());
  if (!opaque) importsOf(module).forEach(include);
  return name;
}

function paramsOf(union: string, method: string): string {
  const name = new RegExp(`"method": "${method}",[^}]*?params"?\\??: (\\w+)`).exec(read(union))?.[1];
  if (name === 'undefined') return name;
  const module = importsOf(union).find((path) => basename(path) === name);
  if (!module) throw new Error(`The engine's ${union} has no ${method}.`);
  return include(module);
}

const table = (name: string, methods: string[], type: (method: string) => string) =>
  `export interface ${name} {\n${methods.map((method) => `  "${method}": ${type(method)};\n`).join('')}}\n`;

try {
  const args = ['app-server', 'generate-ts', '--experimental', '--out', folder];
  execFileSync(embeddedEngine() ?? 'codex', args, { env: { CODEX_HOME: folder }, stdio: 'ignore' });
  const reply = (module?: string) => (module ? include(module) : 'unknown');
  const tables = [
    table('Calls', Object.keys(CALLS), (m) => `{ params: ${paramsOf('ClientRequest', m)}; reply: ${reply(CALLS[m])} }`),
    table('Notifications', NOTIFICATIONS, (method) => paramsOf('ServerNotification', method)),
    table('Requests', REQUESTS, (method) => paramsOf('ServerRequest', method)),
  ];
  const header = '// Generated from the pinned @openai/codex (Apache-2.0) by `npm run protocol`. Do not edit.\n';
  writeFileSync('src/codex/rpc/protocol.ts', [header, ...tables, ...[...declarations.values()].sort(), ''].join('\n'));
} finally {
  rmSync(folder, { recursive: true });
}
