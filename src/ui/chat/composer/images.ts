import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { split } from 'shlex';
import { CodexyError } from '../../../base/errors.ts';
import { listFolder } from '../../../base/files.ts';
import { fileToSend, IMAGE_BYTES } from '../../../base/kept-images.ts';
import { type Env, resolvePath } from '../../../base/paths.ts';

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;
const LONGEST_PASTE = 16_384;

function sizeOf(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

export const isImage = (path: string) => IMAGE_NAME.test(path) && sizeOf(path) !== undefined;

export function checkImage(image: string): void {
  const path = fileToSend(image);
  const size = sizeOf(path);
  if (size === undefined)
    throw new CodexyError('image_missing', `There is no image at ${path}.`, 'Put it back, or delete its label.');
  if (size > IMAGE_BYTES)
    throw new CodexyError('image_too_large', `${path} is over 64 MiB.`, 'Attach a smaller image in its place.');
}

const plainName = (name: string) => name.normalize().replace(/\p{Zs}/gu, ' ');

/**
 * A path as the disk spells it. macOS puts U+202F in a screenshot's name and may store an accent apart from its letter,
 * and text that passed through another program often has neither.
 */
function onDisk(path: string): string {
  if (existsSync(path)) return path;
  const folder = onDisk(dirname(path));
  const wanted = plainName(basename(path));
  const [name, another] = listFolder(folder).filter((name) => plainName(name) === wanted);
  return join(folder, name && !another ? name : basename(path));
}

/** The images that a paste names, if it holds nothing else. A terminal quotes or escapes a dragged path, or gives a URL. */
export function pastedImages(paste: string, env: Env, folder: string | undefined): string[] {
  const text = paste.trim();
  if (text.length > LONGEST_PASTE || !IMAGE_NAME.test(text.replace(/['"]$/, ''))) return [];
  for (const read of [() => text.split('\n'), () => split(text)]) {
    try {
      const words = read();
      if (!words.every((word) => IMAGE_NAME.test(word))) continue;
      const paths = words.map((word) =>
        onDisk(word.startsWith('file:') ? fileURLToPath(word) : resolvePath(word, env, folder)),
      );
      if (paths.every(isImage)) return paths;
    } catch {
      // An open quote or a bad URL: this is prose.
    }
  }
  return [];
}
