import { spawnSync } from 'node:child_process';
import { type BigIntStats, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../errors.ts';
import type { Env } from '../paths.ts';
import type { Program, System } from './system.ts';

const WRITE_LOCK = /^\d+: FLOCK +\w+ +WRITE +(\d+) ([\da-f]+):([\da-f]+):(\d+) /gm;
const LISTENING = /^\S+ \S+ \S+ 00010000 \S+ \S+ +(\d+) (.*)$/gm;

export const linux: System = {
  // In a container, nobody may ever reap a detached process that has ended.
  isZombie: (pid) => /^State:\sZ.*^Threads:\s1$/ms.test(readProc(`${pid}/status`) ?? ''),
  startOf(pid) {
    const ticks = statOf(pid)?.[19];
    return ticks && `${readProc('sys/kernel/random/boot_id')?.trim()} ${ticks}`;
  },
  argumentsOf: (pid) => readProc(`${pid}/cmdline`)?.split('\0').slice(1) ?? [],
  // Node has no call for FIONREAD.
  hasPipedInput: () =>
    spawnSync('perl', ['-e', 'ioctl STDIN, 0x541B, $n = pack "i"; exit !unpack "i", $n'], { stdio: [0] }).status === 0,
  processTable: () =>
    allPids().map((pid) => {
      const [, parent, group] = statOf(pid) ?? [];
      return { pid, parent: Number(parent), group: Number(group) };
    }),
  async listenerOf(path) {
    const inode = [...(readProc('net/unix') ?? '').matchAll(LISTENING)].find(([, , bound]) => bound === path)?.[1];
    return allPids().find((pid) => openFilesOf(pid).includes(`socket:[${inode}]`));
  },
  lockHolders: async (folder) => attempt(() => lockHolders(folder)),
  listsLocksCheaply: true,

  // With no display, xdg-open would start a text browser that nobody sees.
  browser: (env) => (env.DISPLAY || env.WAYLAND_DISPLAY || env.BROWSER ? 'xdg-open' : undefined),
  copiers: (env) => forDisplays(env, ['wl-copy'], ['xclip', '-selection', 'clipboard']),
  prefersCopier: false,
  imageSources: (env) =>
    forDisplays(
      env,
      ['wl-paste', '--type', 'image/png'],
      ['xclip', '-selection', 'clipboard', '-target', 'image/png', '-out'],
    ),

  programFolders: [],
  desktopEngines: () => [],
};

const forDisplays = (env: Env, wayland: Program, x11: Program) => [
  ...(env.WAYLAND_DISPLAY ? [{ program: wayland }] : []),
  ...(env.DISPLAY ? [{ program: x11 }] : []),
];

const readProc = (path: string) => attempt(() => readFileSync(`/proc/${path}`, 'utf8'));

const allPids = () => readdirSync('/proc').map(Number).filter(Boolean);

/** The fields after the command's name, which may itself hold spaces and brackets. */
const statOf = (pid: number) =>
  readProc(`${pid}/stat`)
    ?.replace(/^.*\) /s, '')
    .split(' ');

const openFilesOf = (pid: number) =>
  attempt(() => readdirSync(`/proc/${pid}/fd`))?.map((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`))) ??
  [];

function lockHolders(folder: string): Map<string, number> {
  const locks = [...readFileSync('/proc/locks', 'latin1').matchAll(WRITE_LOCK)].map(([, pid, major, minor, inode]) => ({
    pid: Number(pid),
    device: `${BigInt(`0x${major}`)}:${BigInt(`0x${minor}`)}`,
    inode,
  }));
  const holders = new Map<string, number>();
  for (const name of locks.length > 0 ? readdirSync(folder) : []) {
    const stats = statSync(join(folder, name), { bigint: true, throwIfNoEntry: false });
    if (!stats) continue;
    // On btrfs and overlayfs, `stat` and /proc/locks give different devices for one file.
    const lock = locks.find(
      ({ pid, device, inode }) => inode === String(stats.ino) && (device === deviceOf(stats) || hasOpen(pid, name)),
    );
    if (lock) holders.set(name, lock.pid);
  }
  return holders;
}

function deviceOf({ dev }: BigIntStats): string {
  return `${(dev >> 8n) & 0xfffn}:${(dev & 0xffn) | ((dev >> 12n) & 0xfff00n)}`;
}

const hasOpen = (pid: number, name: string) => openFilesOf(pid).some((path) => path?.endsWith(`/${name}`));
