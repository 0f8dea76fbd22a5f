import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { poll } from '../../base/poll.ts';
import { isAlive, readProc } from '../../base/processes.ts';

const POLL_MS = 20;
const KILL_WAIT_MS = 2000;

/** One process for all time: a pid is used again, but not with the same start. */
export interface ProcessMark {
  readonly pid: number;
  readonly start: string;
}

export function markOf(pid: number): ProcessMark {
  return { pid, start: (process.platform === 'linux' ? startInProc(pid) : startByPs(pid)) ?? '' };
}

export const isRunning = ({ pid, start }: ProcessMark) => start !== '' && isAlive(pid) && markOf(pid).start === start;

/**
 * Whether a Codex process was started as `codex exec`. After an option, the word counts wherever it stands: only Codex
 * knows which options take a value, and a wrong yes costs a refusal where a wrong no costs a message.
 */
export function isExec(pid: number): boolean {
  const words = process.platform === 'linux' ? argumentsInProc(pid) : argumentsByPs(pid);
  return (words[0]?.startsWith('-') ? words : words.slice(0, 1)).some((word) => word === 'exec' || word === 'e');
}

const argumentsInProc = (pid: number) => readProc(`${pid}/cmdline`)?.split('\0').slice(1) ?? [];

/** `ps` joins the words with spaces, which the program's path may hold too. On macOS, `comm` is that whole path. */
function argumentsByPs(pid: number): string[] {
  const column = (name: string) => ps('-ww', '-o', `${name}=`, '-p', String(pid));
  return column('args').slice(column('comm').length).split(' ').slice(1);
}

/** Interrupts a process, and after `graceMs` kills whatever is left of it and of all that it started. */
export async function endProcess(root: ProcessMark, graceMs: number): Promise<void> {
  // Commands have sessions of their own, and nothing ties them to the root once it is gone, so they are noted first.
  const family = familyOf([root]);
  signal(root, 'SIGINT');
  await ended([root], graceMs);
  const left = familyOf(family);
  for (const member of left) signal(member, 'SIGKILL');
  await ended(left, KILL_WAIT_MS);
}

function signal(mark: ProcessMark, name: NodeJS.Signals): void {
  try {
    if (isRunning(mark)) process.kill(mark.pid, name);
  } catch {
    // It has just ended, or it runs as another user.
  }
}

const ended = (marks: ProcessMark[], forMs: number) => poll(() => !marks.some(isRunning), { everyMs: POLL_MS, forMs });

/** Those of `roots` that still run, their descendants, and the orphans in the process groups that any of them leads. */
function familyOf(roots: ProcessMark[]): ProcessMark[] {
  const pids = new Set(roots.filter(isRunning).map(({ pid }) => pid));
  const table = pids.size > 0 ? processTable() : [];
  for (const known of pids)
    for (const { pid, parent, group } of table) if ([parent, group].includes(known)) pids.add(pid);
  return [...pids].map(markOf);
}

function processTable() {
  const rows =
    process.platform === 'linux'
      ? readdirSync('/proc')
          .filter((name) => /^\d+$/.test(name))
          .map((pid) => [pid, ...(statOf(Number(pid))?.slice(1, 3) ?? [])])
      : ps('-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=')
          .split('\n')
          .map((line) => line.trim().split(/\s+/));
  return rows.map(([pid, parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}

function startInProc(pid: number): string | undefined {
  const ticks = statOf(pid)?.[19];
  return ticks && `${readProc('sys/kernel/random/boot_id')?.trim()} ${ticks}`;
}

const startByPs = (pid: number) => ps('-o', 'lstart=', '-p', String(pid));

/** The fields after the command's name, which may itself hold spaces and brackets. */
const statOf = (pid: number) =>
  readProc(`${pid}/stat`)
    ?.replace(/^.*\) /s, '')
    .split(' ');

const ps = (...args: string[]) =>
  spawnSync('/bin/ps', args, { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } }).stdout?.trim() ?? '';
