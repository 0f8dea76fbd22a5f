// Starts `codexy serve --stdio` somewhere, and tells why that failed.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { quote } from 'shlex';
import { attempt, CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { fieldsOf, parseFields } from '../../base/fields.ts';
import type { Env } from '../../base/paths.ts';
import { settingsPath } from '../../base/settings.ts';
import type { Settings } from '../../base/settings-schema.ts';
import { cut, oneLine } from '../../base/text.ts';
import { GREETING, type Greeting, linesOf, PROTOCOL } from './frames.ts';

/** A host as the settings have it. */
export type Target = NonNullable<Settings['hosts']>[string] & { readonly name: string };

const GREETING_MS = 30_000;
const LOG_KEPT = 2000;
/** A master connection may keep the pipes open after our own ssh has ended. */
const LAST_WORDS_MS = 100;
const SSH_OPTIONS = [
  'ConnectTimeout=10',
  'ServerAliveInterval=5',
  'ServerAliveCountMax=3',
  'RemoteCommand=none',
  'ClearAllForwardings=yes',
];

export function targetOf({ hosts = {} }: Settings, name: string): Target {
  if (Object.hasOwn(hosts, name)) return { ...hosts[name], name };
  if (/^[^\s/-]\S*$/.test(name)) return { name, ssh: name };
  const known = Object.keys(hosts).join(', ');
  const remedy = `Give an ssh destination such as me@box${known && `, or one of ${known}`}.`;
  throw new CodexyError('usage', `${JSON.stringify(name)} cannot be a host.`, remedy);
}

function commandOf({ ssh = '', command, codexy = 'codexy' }: Target, mayAsk: boolean): string[] {
  if (command) return command;
  const serve = `${quote(codexy).replace(/^'~\//, "~/'")} serve --stdio`;
  // Only a login shell has what nvm and Homebrew put on the PATH. 127 is also what a missing node gives.
  const again = quote(`PATH="$PATH:$HOME/.local/bin"; exec ${serve}`);
  const script = `${serve}; s=$?; [ $s = 127 ] || exit $s; exec "\${SHELL:-sh}" -lc ${quote(`exec sh -c ${again}`)}`;
  const options = [...SSH_OPTIONS, ...(mayAsk ? [] : ['BatchMode=yes'])].flatMap((option) => ['-o', option]);
  return ['ssh', '-T', '-C', ...options, '--', ssh, `exec sh -c ${quote(script)}`];
}

/** A `serve` that has greeted. */
export interface Line {
  readonly greeting: Greeting;
  readonly lines: AsyncGenerator<string>;
  /** Counts up with each piece of input, so that a long frame is not taken for silence. */
  readonly heard: { count: number };
  send(text: string): void;
  /** Its last words, for a line that ended by itself. */
  lastWords(): string;
  close(): void;
}

/** With `mayAsk`, ssh has the terminal for a passphrase or a host key. Without, it has none and hears no Ctrl+C. */
export async function dial(target: Target, env: Env, mayAsk: boolean, signal: AbortSignal): Promise<Line> {
  signal.throwIfAborted();
  const [program = '', ...args] = commandOf(target, mayAsk);
  const child = spawn(program, args, { env, detached: !mayAsk });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log = (log + text).slice(-LOG_KEPT);
  });
  child.stdin.on('error', () => {});
  const close = () => hangUp(child, !mayAsk);
  const ended = new Promise<unknown>((resolve) => {
    child.on('error', resolve);
    child.on('exit', (code) => setTimeout(resolve, LAST_WORDS_MS, code));
  }).finally(() => [child.stdin, child.stdout, child.stderr].map((stream) => stream.destroy()));
  let isLate = false;
  const giveUp = () => {
    isLate = true;
    close();
  };
  const timer = mayAsk ? undefined : setTimeout(giveUp, GREETING_MS);
  signal.addEventListener('abort', close);
  const heard = { count: 0 };
  const lines = linesOf(child.stdout, () => heard.count++);
  const greeting = await readGreeting(lines).catch(() => undefined);
  clearTimeout(timer);
  signal.removeEventListener('abort', close);
  const lastWords = () => cut(oneLine(log.trim().split('\n').at(-1) ?? '').replace(/^codexy: /, ''), 400);
  if (greeting?.protocol === PROTOCOL && isWhole(greeting))
    return { greeting, lines, heard, lastWords, close, send: (text) => void child.stdin.write(text) };
  if (greeting) close();
  const ending = await ended;
  signal.throwIfAborted();
  if (greeting) throw misfit(target, greeting);
  throw explain(target, env, ending, log, isLate ? 'it did not answer in 30 seconds' : lastWords());
}

/** The end of its input ends `serve` and so ssh. Over a dead link only the signal does. */
function hangUp(child: ChildProcessWithoutNullStreams, leadsGroup: boolean): void {
  const { pid } = child;
  child.stdin.destroy();
  child.stdout.destroy();
  if (!pid || child.exitCode !== null || child.signalCode !== null) return;
  for (const name of ['SIGTERM', 'SIGCONT']) attempt(() => process.kill(leadsGroup ? -pid : pid, name));
}

async function readGreeting(lines: AsyncGenerator<string>): Promise<Greeting | undefined> {
  for (let line = await lines.next(); !line.done; line = await lines.next())
    if (line.value.startsWith(GREETING)) return fieldsOf(parseFields(line.value.slice(GREETING.length))) as never;
  return undefined;
}

const isWhole = ({ rows, version, home, folder }: Greeting) =>
  Array.isArray(rows) && [version, home, folder].every((field) => typeof field === 'string');

function misfit({ name }: Target, { protocol, version }: Greeting): CodexyError {
  const problem = `${name} has codexy ${version}, which speaks protocol ${protocol}, and this one speaks ${PROTOCOL}.`;
  return new CodexyError('host_version', problem, `Update codexy ${protocol > PROTOCOL ? 'here' : `on ${name}`}.`);
}

function explain({ name, ssh, command }: Target, env: Env, ending: unknown, log: string, said: string): CodexyError {
  const table = `[hosts.${/^[\w-]+$/.test(name) ? name : 'NAME'}] in ${settingsPath(env)}`;
  if (ending instanceof Error) {
    const why = codeOf(ending) === 'ENOENT' ? 'is not on the PATH' : `cannot be run: ${messageOf(ending)}`;
    const remedy = command ? `Install it, or correct command under ${table}.` : 'Install OpenSSH’s client.';
    return new CodexyError('host_no_program', `${command?.[0] ?? 'ssh'}, which leads to ${name}, ${why}.`, remedy);
  }
  if (/REMOTE HOST IDENTIFICATION HAS CHANGED/.test(log))
    return new CodexyError('host_key', `The host key of ${name} has changed.`, `Run \`ssh ${ssh}\` to see what to do.`);
  if (ssh && /Host key verification failed/.test(log)) {
    const remedy = `Run \`ssh ${ssh}\` once to check and accept it.`;
    return new CodexyError('host_needs_prompt', `ssh does not know the host key of ${name}.`, remedy);
  }
  if (ssh && ending === 255 && /Permission denied|Too many authentication failures/.test(log)) {
    const remedy = `Load a key with \`ssh-add\`, or give ${name} one with \`ssh-copy-id ${ssh}\`.`;
    return new CodexyError('host_needs_prompt', `ssh cannot sign in to ${name} without asking: ${said}`, remedy);
  }
  if (ending === 127) {
    const setting = command ? 'correct command' : 'set codexy = "/its/path"';
    const problem = `codexy, or the node that it needs, is not on the PATH of ${name} (${said}).`;
    return new CodexyError('host_no_codexy', problem, `Install it there, or ${setting} under ${table}.`);
  }
  if (/unknown option '--stdio'/.test(log))
    return new CodexyError('host_version', `The codexy on ${name} is too old to serve.`, 'Update it there.');
  const problem = `${name} cannot be reached: ${said.replace(/\.$/, '') || 'its command ended without a word'}.`;
  return new CodexyError(
    'host_unreachable',
    problem,
    ssh ? `Check that \`ssh ${ssh}\` works.` : `Check command under ${table}.`,
  );
}
