import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { isAlive } from '../base/processes.ts';
import { system } from '../base/system/current.ts';

/** A lock can be taken or freed with no trace on the disk, so the holders are looked up this often in any case. */
const HOLDERS_MAX_AGE_MS = 15_000;

type Holders = ReadonlyMap<string, number> | undefined;

export const lockFolder = (home: string) => join(home, 'thread-writer-locks');

/**
 * The process that holds each thread's writer lock, or nothing where the system cannot tell. A lock file outlives its
 * holder, so it proves nothing, and a probe that took the lock would make Codex's own resume fail meanwhile.
 */
export async function findHolders(home: string, on = system): Promise<Holders> {
  const folder = lockFolder(home);
  const files = isFolder(folder) ? await on.lockHolders(folder) : [];
  if (!files) return undefined;
  const holders = new Map<string, number>();
  for (const [name, pid] of files) {
    const threadId = /^([\da-f-]{36})\.lock$/.exec(name)?.[1];
    if (threadId) holders.set(threadId, pid);
  }
  return holders;
}

/** `findHolders` for whoever looks again and again. It asks the system when the lock folder changes or a holder dies. */
export class HolderWatch {
  readonly #home: string;
  readonly #system: typeof system;
  #last: { holders: Holders; stamp: bigint | undefined; at: number } | undefined;

  constructor(home: string, on = system) {
    this.#home = home;
    this.#system = on;
  }

  /** An `eager` look also asks for no reason, where that is cheap. */
  async look({ eager = true } = {}): Promise<Holders> {
    // Taken before the answer, so that a change meanwhile shows at the next look.
    const stamp = attempt(() => statSync(lockFolder(this.#home), { bigint: true }).mtimeNs);
    const last = this.#last;
    const stands =
      last &&
      !(eager && this.#system.listsLocksCheaply) &&
      last.stamp === stamp &&
      performance.now() - last.at < HOLDERS_MAX_AGE_MS &&
      [...new Set(last.holders?.values())].every(isAlive);
    if (stands) return last.holders;
    const holders = await findHolders(this.#home, this.#system);
    this.#last = { holders, stamp, at: performance.now() };
    return holders;
  }

  /** Makes the next look ask. */
  forget(): void {
    this.#last = undefined;
  }
}
