import { readFileSync } from 'node:fs';
import { codeOf } from './errors.ts';

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
  return !isZombie(pid);
}

/** In a container, nobody may ever reap a detached process that has ended. Other systems reap it at once. */
function isZombie(pid: number): boolean {
  try {
    return /^State:\sZ.*^Threads:\s1$/ms.test(readFileSync(`/proc/${pid}/status`, 'latin1'));
  } catch {
    return false;
  }
}
