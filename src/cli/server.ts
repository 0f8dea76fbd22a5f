import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError } from '../base/errors.ts';
import { findInstallation } from '../codex/installation.ts';
import { type RunningTask, serverStatus } from '../codex/rpc/server-status.ts';
import { oldServer, stopServer } from '../codex/server.ts';
import { isTooOld } from '../codex/version.ts';
import { safeText } from '../terminal/safe-text.ts';

interface Options {
  readonly codexHome?: string;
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
  const title = (name ?? preview).replace(/\s+/g, ' ').slice(0, 60);
  return `${id}  ${status}  ${title}`.trimEnd();
}

const listOf = (tasks: readonly RunningTask[]) => ['Running tasks:', ...tasks.map(describe)].join('\n  ');

export async function showServer({ codexHome, json }: Options): Promise<void> {
  const { home } = await findInstallation(process.env, codexHome);
  const server = await serverStatus(home);
  if (json)
    return printJson({ running: Boolean(server), codexHome: home, version: null, pid: null, tasks: [], ...server });
  if (!server) return print(noServer(home));
  const { version, pid, tasks } = server;
  print(`Codex ${version ?? 'of an unknown version'} serves ${home}${pid ? ` as process ${pid}` : ''}.`);
  if (version && isTooOld(version)) print(oldServer(version).message);
  print(tasks.length > 0 ? listOf(tasks) : 'No task is running.');
}

export async function endServer({ codexHome, json, force, yes = force }: Options): Promise<void> {
  const { home } = await findInstallation(process.env, codexHome);
  const asking = serverStatus(home).then((server) => server?.tasks ?? []);
  const known = await (force ? Promise.race([asking.catch(() => null), sleep(FORCE_WAIT_MS, null)]) : asking);
  const tasks = known ?? [];
  if (tasks.length > 0 && !json) print(listOf(tasks));
  if (tasks.length > 0 && !yes && (json || !(await confirm('Stop the server and interrupt them? [y/N] ')))) {
    const which = json ? `: ${tasks.map(describe).join('; ')}` : '';
    const problem = `The server was not stopped, since tasks are running${which}.`;
    throw new CodexyError('not_confirmed', problem, 'Wait for them, or interrupt them with --yes.');
  }
  const stopped = await stopServer(home, force);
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
