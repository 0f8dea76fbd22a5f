import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../../base/files.ts';
import { codexyHome, type Env } from '../../base/paths.ts';

const IMAGES_KEPT = 100;

/** Gives a file to an image that has none, among the latest ones in codexy's home. */
export function keepImage(bytes: Buffer, extension: string, env: Env): string {
  const folder = join(codexyHome(env), 'images');
  makePrivateFolder(folder);
  for (const old of readdirSync(folder)
    .sort()
    .slice(0, 1 - IMAGES_KEPT))
    rmSync(join(folder, old), { force: true });
  const path = join(folder, `${Date.now()}-${randomUUID().slice(0, 8)}.${extension}`);
  writeFileSync(path, bytes, { mode: 0o600 });
  return path;
}
