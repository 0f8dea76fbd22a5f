import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { split } from 'shlex';
import { listFolder } from '../../../base/files.ts';
import { IMAGE_NAME, isImage } from '../../../base/kept-images.ts';
import { type Env, resolvePath } from '../../../base/paths.ts';

const LONGEST_PASTE = 16_384;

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
