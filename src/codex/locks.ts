import { type BigIntStats, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isFolder } from '../base/files.ts';
import { lsof, openFilesOf } from '../base/processes.ts';

const WRITE_LOCK = /^\d+: FLOCK +\w+ +WRITE +(\d+) ([\da-f]+):([\da-f]+):(\d+) /gm;

export const lockFolder = (home: string) => join(home, 'thread-writer-locks');

/**
 * The process that holds each thread's writer lock, or nothing where the system cannot tell. A lock file outlives its
 * holder, so it proves nothing, and a probe that took the lock would make Codex's own resume fail meanwhile.
 */
export async function findHolders(home: string): Promise<Map<string, number> | undefined> {
  const folder = lockFolder(home);
  if (!isFolder(folder)) return new Map();
  try {
    return process.platform === 'linux' ? holdersInProc(folder) : await holdersByLsof(folder);
  } catch {
    return undefined;
  }
}

function holdersInProc(folder: string): Map<string, number> {
  const locks = [...readFileSync('/proc/locks', 'latin1').matchAll(WRITE_LOCK)].map(([, pid, major, minor, inode]) => ({
    pid: Number(pid),
    device: `${BigInt(`0x${major}`)}:${BigInt(`0x${minor}`)}`,
    inode,
  }));
  const holders = new Map<string, number>();
  for (const name of locks.length > 0 ? readdirSync(folder) : []) {
    const threadId = threadOfLock(name);
    const stats = threadId && statSync(join(folder, name), { bigint: true, throwIfNoEntry: false });
    if (!stats) continue;
    // On btrfs and overlayfs, `stat` and /proc/locks give different devices for one file.
    const lock = locks.find(
      ({ pid, device, inode }) => inode === String(stats.ino) && (device === deviceOf(stats) || hasOpen(pid, name)),
    );
    if (lock) holders.set(threadId, lock.pid);
  }
  return holders;
}

function deviceOf({ dev }: BigIntStats): string {
  return `${(dev >> 8n) & 0xfffn}:${(dev & 0xffn) | ((dev >> 12n) & 0xfff00n)}`;
}

const hasOpen = (pid: number, name: string) => openFilesOf(pid).some((path) => path?.endsWith(`/${name}`));

/** Codex keeps a lock file open only while it holds the lock. */
export async function holdersByLsof(folder: string): Promise<Map<string, number> | undefined> {
  const lines = await lsof('-Fpn', '+d', folder);
  if (!lines) return undefined;
  const holders = new Map<string, number>();
  let pid = 0;
  for (const line of lines) {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    const threadId = line.startsWith('n') && threadOfLock(basename(line));
    if (threadId) holders.set(threadId, pid);
  }
  return holders;
}

const threadOfLock = (name: string) => /^([\da-f-]{36})\.lock$/.exec(name)?.[1];
