import { realpathSync } from 'node:fs';
import { attempt, codeOf } from './errors.ts';
import { system } from './system/current.ts';

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
  return !system.isZombie(pid);
}

/** The process that listens on a Unix socket. */
export async function listenerOf(link: string): Promise<number | undefined> {
  const path = attempt(() => realpathSync(link));
  return path ? system.listenerOf(path) : undefined;
}
