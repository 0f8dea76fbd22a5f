// A tool call as the model wrote it and as it was answered, which is all that older versions record of it.
import { type Fields, fieldsOf, listOf, numberOf, parseFields, stringOf, stringsOf } from '../../base/fields.ts';
import type { Call, FileChange, ItemContent, ItemState, PlanStep } from '../../thread/model.ts';
import { scriptOf } from '../shell-words.ts';

const SHELLS = new Set(['shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec']);
const AGENT_TOOLS = /^(spawn_agent|wait_agent|close_agent|resume_agent|send_input)$/;
/** Codex applies such a command itself. */
const PATCH_HEREDOC = /^\s*apply_?patch\s*<<\s*['"]?(\w+)['"]?\n(.*)\n\1\s*$/s;
const PLAN_STATES: Record<string, PlanStep['status']> = { completed: 'completed', in_progress: 'inProgress' };

export const commandOf = (value: unknown) => stringOf(value) ?? scriptOf(stringsOf(value));

export function queryOf(action: Fields): string {
  return stringOf(action.query) ?? stringsOf(action.queries)[0] ?? stringOf(action.url) ?? '';
}

/** The name that the live protocol gives to a subagent tool. */
export const agentAction = (tool: string) =>
  tool === 'wait_agent' ? 'wait' : tool.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

export function callContent(tool: string, name: string, input: string): ItemContent {
  const args = (input.startsWith('{') && parseFields(input)) || {};
  const command = args.cmd ?? args.command;
  const [program, argument] = stringsOf(command);
  const inShell = program === 'apply_patch' ? argument : command && PATCH_HEREDOC.exec(commandOf(command))?.[2];
  const patch = tool === 'apply_patch' ? (stringOf(args.input) ?? input) : stringOf(inShell);
  const changes = patch ? changesIn(patch) : [];
  if (changes.length > 0) return { kind: 'patch', changes };
  if (SHELLS.has(tool) && command) {
    const cwd = stringOf(args.workdir ?? args.working_directory);
    return { kind: 'command', command: commandOf(command), cwd, output: '' };
  }
  if (tool === 'update_plan' && args.plan) {
    const steps = listOf(args.plan)
      .map(fieldsOf)
      .map(({ step, status }) => ({ text: stringOf(step) ?? '', status: PLAN_STATES[String(status)] ?? 'pending' }));
    return { kind: 'plan', steps, explanation: stringOf(args.explanation) };
  }
  if (tool === 'view_image') return { kind: 'image', generated: false, path: stringOf(args.path) };
  if (AGENT_TOOLS.test(tool)) {
    const threadIds = stringsOf([args.target, args.id, args.targets, args.ids].flat());
    return { kind: 'subagent', action: agentAction(tool), threadIds, text: stringOf(args.message) ?? '' };
  }
  return { kind: 'tool', name, input, output: '' };
}

function changesIn(patch: string): FileChange[] {
  const [, ...parts] = patch.split(/^\*\*\* (Add|Delete|Update) File: (.*)\n?/m);
  const changes: FileChange[] = [];
  for (let at = 0; at < parts.length; at += 3) {
    const [verb, path = '', body = ''] = parts.slice(at, at + 3);
    const lines = body.replace(/(?<=^|\n)\*\*\* [^\n]*\n?/g, '');
    if (verb === 'Add') changes.push({ path, kind: 'add', diff: lines.replace(/(?<=^|\n)\+/g, '') });
    else if (verb === 'Delete') changes.push({ path, kind: 'delete', diff: '' });
    else changes.push({ path, kind: 'update', movedTo: /^\*\*\* Move to: (.*)/.exec(body)?.[1], diff: lines });
  }
  return changes;
}

interface Outcome {
  readonly content: ItemContent;
  readonly state: ItemState;
  readonly durationMs?: number;
}

/** What a call's output adds to it. */
export function answered(content: ItemContent, raw: string): Outcome {
  const { text, exitCode, seconds } = unwrap(raw);
  const state = stateOf(raw, exitCode);
  switch (content.kind) {
    case 'command':
      return { content: { ...content, output: text, exitCode }, state, durationMs: seconds && seconds * 1000 };
    case 'tool':
      // A wait that stops its cell has done what it was asked.
      return {
        content: { ...content, output: raw },
        state: content.name === 'wait' && raw.startsWith('Script terminated') ? 'completed' : state,
      };
    case 'subagent': {
      const spawned = stringOf(parseFields(raw)?.agent_id);
      if (spawned) return { content: { ...content, threadIds: [spawned] }, state };
      return { content, state: content.action === 'spawnAgent' && !raw.startsWith('{') ? 'failed' : state };
    }
    default:
      return { content, state };
  }
}

/** The process or the code-mode cell that an output says is still running. */
export function runningIn(raw: string): string | undefined {
  const [head = ''] = raw.split('\nOutput:', 1);
  const session = unwrap(raw).text !== raw && /^Process running with session ID (\d+)$/m.exec(head)?.[1];
  const cell = /^Script running with cell ID (\S+)/.exec(head)?.[1];
  return session ? `session ${session}` : cell && `cell ${cell}`;
}

/** The process or the cell that a call waits for, named as `runningIn` names it. */
export function awaitedBy({ name, input = '' }: Partial<Call> = {}): string | undefined {
  if (name === 'write_stdin') return `session ${parseFields(input)?.session_id}`;
  return name === 'wait' ? `cell ${parseFields(input)?.cell_id}` : undefined;
}

/** How what was waited for has ended, if the wait's output tells. */
export function endIn(raw: string): { state: ItemState; exitCode?: number } | undefined {
  const { exitCode } = unwrap(raw);
  if (exitCode !== undefined) return { state: stateOf(raw, exitCode), exitCode };
  return /^Script (completed|failed|terminated)\b/.test(raw) ? { state: stateOf(raw) } : undefined;
}

function stateOf(raw: string, exitCode?: number): ItemState {
  const start = raw.slice(0, 200);
  if (/^((Wall time[^\n]*\n)?aborted|Script terminated)\b/.test(start)) return 'interrupted';
  if (exitCode !== undefined) return exitCode === 0 ? 'completed' : 'failed';
  if (/^[^\n]*rejected by user/.test(start)) return 'declined';
  return /^(Script failed|failed (to|in) |unsupported call|\w+ (verification )?failed\b)/.test(start)
    ? 'failed'
    : 'completed';
}

/** A command's output comes inside JSON, or after a few lines that end in `Output:`. */
export function unwrap(raw: string): { text: string; exitCode?: number; seconds?: number } {
  const wrapped = raw.startsWith('{"output"') ? parseFields(raw) : undefined;
  if (wrapped) {
    const { exit_code, duration_seconds } = fieldsOf(wrapped.metadata);
    return {
      text: stringOf(wrapped.output) ?? raw,
      exitCode: numberOf(exit_code),
      seconds: numberOf(duration_seconds),
    };
  }
  const end = /^((Exit code|Chunk ID|Command|Wall time): |Script \w+)/.test(raw) ? raw.indexOf('\nOutput:') : -1;
  if (end < 0) return { text: raw };
  const figure = (pattern: RegExp) => {
    const found = pattern.exec(raw.slice(0, end))?.[1];
    return found === undefined ? undefined : Number(found);
  };
  const exitCode = figure(/^(?:Exit code:|Process exited with code) (-?\d+)$/m);
  const seconds = exitCode === undefined ? undefined : figure(/^Wall time: ([\d.]+)/m);
  return { text: raw.slice(end + '\nOutput:\n'.length), exitCode, seconds };
}
