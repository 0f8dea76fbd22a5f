import { readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { attempt, codeOf } from './errors.ts';

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
  return !isZombie(pid);
}

export const readProc = (path: string) => attempt(() => readFileSync(`/proc/${path}`, 'utf8'));

/** In a container, nobody may ever reap a detached process that has ended. Other systems reap it at once. */
const isZombie = (pid: number) => /^State:\sZ.*^Threads:\s1$/ms.test(readProc(`${pid}/status`) ?? '');

/** What a process has open, as Linux names it. */
export const openFilesOf = (pid: number | string) =>
  attempt(() => readdirSync(`/proc/${pid}/fd`))?.map((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`))) ??
  [];

/** The lines that lsof prints, or nothing where it failed. */
export async function lsof(...args: string[]): Promise<string[] | undefined> {
  const { execa } = await import('execa');
  const options = { env: { PATH: `${process.env.PATH}:/usr/sbin` }, reject: false, timeout: 5000 };
  const { stdout, exitCode } = await execa('lsof', ['-w', ...args], options);
  // It exits with 1 whenever some file that it was asked about is not open.
  return exitCode === 0 || exitCode === 1 ? stdout.split('\n') : undefined;
}

/** The process that listens on a Unix socket. */
export async function listenerOf(link: string): Promise<number | undefined> {
  const path = attempt(() => realpathSync(link));
  if (!path) return undefined;
  if (process.platform !== 'linux') return Number((await lsof('-t', '--', path))?.[0]) || undefined;
  const sockets = [...(readProc('net/unix') ?? '').matchAll(/^\S+ \S+ \S+ 00010000 \S+ \S+ +(\d+) (.*)$/gm)];
  const inode = sockets.find(([, , bound]) => bound === path)?.[1];
  return (
    Number(readdirSync('/proc').find((pid) => Number(pid) && openFilesOf(pid).includes(`socket:[${inode}]`))) ||
    undefined
  );
}
