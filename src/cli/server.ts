import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError } from '../base/errors.ts';
import { firstCharacters, oneLine } from '../base/text.ts';
import { type HostChoice, withHost } from '../bridge/far/choose-host.ts';
import type { Host } from '../bridge/host.ts';
import type { RunningTask } from '../codex/rpc/server-status.ts';
import { oldServer } from '../codex/server.ts';
import { isTooOld } from '../codex/version.ts';
import { safeText } from '../terminal/safe-text.ts';

interface Options extends HostChoice {
  readonly json?: boolean;
  readonly yes?: boolean;
  readonly force?: boolean;
}

/** How long `--force` waits for the list of what it interrupts. */
const FORCE_WAIT_MS = 1000;

const print = (text: string) => void process.stdout.write(`${safeText(text)}\n`);
const printJson = (value: object) => void process.stdout.write(`${JSON.stringify(value)}\n`);
const noServer = (home: string) => `No server is running for ${home}.`;

function describe({ id, name, preview, status }: RunningTask): string {
  const title = firstCharacters(oneLine(name ?? preview), 60);
  return `${id}  ${status}  ${title}`.trimEnd();
}

const listOf = (tasks: readonly RunningTask[]) => ['Running tasks:', ...tasks.map(describe)].join('\n  ');

export const showServer = (options: Options) => withHost(process.env, options, (host) => show(host, options));
export const endServer = (options: Options) => withHost(process.env, options, (host) => end(host, options));

async function show({ call }: Host, { json }: Options): Promise<void> {
  const [home, server] = await Promise.all([call('codexHome'), call('readServer')]);
  if (json)
    return printJson({ running: Boolean(server), codexHome: home, version: null, pid: null, tasks: [], ...server });
  if (!server) return print(noServer(home));
  const { version, pid, tasks } = server;
  print(`Codex ${version ?? 'of an unknown version'} serves ${home}${pid ? ` as process ${pid}` : ''}.`);
  if (version && isTooOld(version)) print(oldServer(version).message);
  print(tasks.length > 0 ? listOf(tasks) : 'No task is running.');
}

async function end({ call }: Host, { json, force, yes = force }: Options): Promise<void> {
  const home = await call('codexHome');
  const asking = call('readServer').then((server) => server?.tasks ?? []);
  const known = await (force ? Promise.race([asking.catch(() => null), sleep(FORCE_WAIT_MS, null)]) : asking);
  const tasks = known ?? [];
  if (tasks.length > 0 && !json) print(listOf(tasks));
  if (tasks.length > 0 && !yes && (json || !(await confirm('Stop the server and interrupt them? [y/N] ')))) {
    const which = json ? `: ${tasks.map(describe).join('; ')}` : '';
    const problem = `The server was not stopped, since tasks are running${which}.`;
    throw new CodexyError('not_confirmed', problem, 'Wait for them, or interrupt them with --yes.');
  }
  const stopped = await call('endServer', { force });
  if (json) printJson({ stopped, codexHome: home, tasks: known });
  else print(stopped ? 'The server has stopped.' : noServer(home));
}

async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D close the reader, and mean no.
  const answer = await new Promise<string>((resolve) =>
    lines.on('close', () => resolve('')).question(question, resolve),
  );
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}
