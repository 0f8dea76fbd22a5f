import { rmSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

const PREFIX = 'codexy-tex-';
const ABANDONED_MS = 24 * 3600_000;
const REMOVAL = { recursive: true, force: true, maxRetries: 2 };

/** Private folders for TeX to work in. Those of a process that was killed are swept up by a later one. */
export class WorkFolders {
  readonly #parents: readonly string[];
  readonly #live = new Set<string>();

  /** The first parent that takes a folder is used. */
  constructor(parents: readonly string[]) {
    this.#parents = parents;
  }

  async make(): Promise<string> {
    let failure: unknown;
    for (const parent of this.#parents) {
      try {
        await mkdir(parent, { recursive: true, mode: 0o700 });
        const folder = await mkdtemp(join(parent, PREFIX));
        if (this.#live.size === 0) process.once('exit', this.removeAll);
        this.#live.add(folder);
        return folder;
      } catch (error) {
        failure = error;
      }
    }
    throw new Error('TeX has no folder that it can write to.', { cause: failure });
  }

  async remove(folder: string): Promise<void> {
    await rm(folder, REMOVAL).catch(() => {});
    this.#live.delete(folder);
    if (this.#live.size === 0) process.off('exit', this.removeAll);
  }

  readonly removeAll = (): void => {
    for (const folder of this.#live) {
      try {
        rmSync(folder, REMOVAL);
      } catch {
        // A later sweep gets it.
      }
    }
    this.#live.clear();
    process.off('exit', this.removeAll);
  };

  async sweep(): Promise<void> {
    for (const parent of this.#parents) await removeOlder(parent, PREFIX, ABANDONED_MS);
  }
}

/** Removes the entries of a folder that start with `prefix` and have not changed for `ageMs`. It never fails. */
export async function removeOlder(folder: string, prefix: string, ageMs: number): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.startsWith(prefix)) continue;
    const path = join(folder, name);
    const info = await lstat(path).catch(() => undefined);
    if (info && info.uid === process.getuid?.() && Date.now() - info.mtimeMs > ageMs) {
      await rm(path, REMOVAL).catch(() => {});
    }
  }
}
