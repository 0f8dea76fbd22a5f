import { createHash } from 'node:crypto';
import { appendFile, mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const BLOCK = 4096;
const DIGEST_BYTES = 32;
/** Grows by a byte for each block that any process writes, so that nobody has to list the folder to know when to trim. */
const TALLY = 'tally';

/**
 * Bytes by key, in a folder that several processes share. It never fails: what cannot be read is a miss, and
 * what cannot be written is dropped. A checksum in each file makes a torn or damaged one a miss too.
 */
export class DiskCache {
  readonly #folder: string;
  readonly #maxBlocks: number;

  constructor(folder: string, maxBytes: number) {
    this.#folder = folder;
    this.#maxBlocks = maxBytes / BLOCK;
  }

  async read(key: string): Promise<Buffer | undefined> {
    const path = this.#path(key);
    const file = await readFile(path).catch(() => undefined);
    const value = file?.subarray(DIGEST_BYTES);
    if (!value || !file?.subarray(0, DIGEST_BYTES).equals(digest(key, value))) return undefined;
    const now = new Date();
    await utimes(path, now, now).catch(() => {});
    return value;
  }

  async write(entries: readonly (readonly [key: string, value: Buffer])[]): Promise<void> {
    if (entries.length === 0) return;
    const tally = join(this.#folder, TALLY);
    try {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      const blocks = entries.reduce((sum, [, value]) => sum + blocksOf(DIGEST_BYTES + value.length), 0);
      await appendFile(tally, Buffer.alloc(blocks), { mode: 0o600 });
      for (const [key, value] of entries) {
        await writeFile(this.#path(key), Buffer.concat([digest(key, value), value]), { mode: 0o600 }).catch(() => {});
      }
      if ((await stat(tally)).size < this.#maxBlocks / 4) return;
      await rm(tally, { force: true });
      await this.#trim((this.#maxBlocks * 3) / 4);
    } catch {
      // A read-only or full disk only costs speed.
    }
  }

  /** Keeps the most recently used files. */
  async #trim(blocks: number): Promise<void> {
    const files: { path: string; size: number; used: number }[] = [];
    for (const name of await readdir(this.#folder)) {
      const path = join(this.#folder, name);
      const info = await stat(path).catch(() => undefined);
      if (info) files.push({ path, size: info.size, used: info.mtimeMs });
    }
    let kept = 0;
    for (const { path, size } of files.sort((a, b) => b.used - a.used)) {
      kept += blocksOf(size);
      if (kept > blocks) await rm(path, { force: true, recursive: true });
    }
  }

  #path(key: string): string {
    return join(this.#folder, digest(key).toString('hex', 0, 16));
  }
}

function blocksOf(bytes: number): number {
  return Math.ceil(bytes / BLOCK);
}

function digest(key: string, value: Buffer = Buffer.alloc(0)): Buffer {
  return createHash('sha256').update(key).update(value).digest();
}
