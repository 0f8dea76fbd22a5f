import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import { makePrivateFolder } from '../../base/files.ts';
import { codexyHome, type Env } from '../../base/paths.ts';

/** The queue holds an image's bytes and not its path, so one that is taken back needs a file again. */
export function fileOfImage(image: string, env: Env): string {
  if (image.startsWith('/')) return image;
  const [head, type] = /^data:image\/(\w+);base64,/.exec(image) ?? [];
  if (!head) {
    const problem = 'That message has an image that is not on this machine.';
    throw new CodexyError('image_elsewhere', problem, 'Edit it in the program that queued it.');
  }
  const bytes = Buffer.from(image.slice(head.length), 'base64');
  const folder = join(codexyHome(env), 'images');
  const path = join(folder, `${createHash('sha256').update(bytes).digest('hex').slice(0, 16)}.${type}`);
  makePrivateFolder(folder);
  writeFileSync(path, bytes, { mode: 0o600 });
  return path;
}
