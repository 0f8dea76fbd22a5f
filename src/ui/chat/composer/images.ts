import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { split } from 'shlex';
import { CodexyError } from '../../../base/errors.ts';
import { type Env, resolvePath } from '../../../base/paths.ts';

export const IMAGE_BYTES = 64 * 1024 * 1024;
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

export function checkImage(path: string): void {
  const size = sizeOf(path);
  if (size === undefined)
    throw new CodexyError('image_missing', `There is no image at ${path}.`, 'Put it back, or delete its label.');
  if (size > IMAGE_BYTES)
    throw new CodexyError('image_too_large', `${path} is over 64 MiB.`, 'Attach a smaller image in its place.');
}

/** The images that a paste names, if it holds nothing else. A terminal quotes or escapes a dragged path, or gives a URL. */
export function pastedImages(paste: string, env: Env, folder: string | undefined): string[] {
  const text = paste.trim();
  if (text.length > LONGEST_PASTE || !IMAGE_NAME.test(text.replace(/['"]$/, ''))) return [];
  for (const read of [() => text.split('\n'), () => split(text)]) {
    try {
      const paths = read().map((word) =>
        word.startsWith('file:') ? fileURLToPath(word) : resolvePath(word, env, folder),
      );
      if (paths.every(isImage)) return paths;
    } catch {
      // An open quote or a bad URL: this is prose.
    }
  }
  return [];
}
