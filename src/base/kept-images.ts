import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CodexyError } from './errors.ts';
import { makePrivateFolder } from './files.ts';
import { codexyHome, type Env } from './paths.ts';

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

/** The queue holds an image's bytes and not its path, so one that is taken back needs a file again. */
export function fileOfImage(image: string, env: Env): string {
  if (image.startsWith('/')) return image;
  const [head, type = ''] = /^data:image\/(\w+);base64,/.exec(image) ?? [];
  if (!head) {
    const problem = 'That message has an image that is not on this machine.';
    throw new CodexyError('image_elsewhere', problem, 'Edit it in the program that queued it.');
  }
  return keepImage(Buffer.from(image.slice(head.length), 'base64'), type, env);
}
