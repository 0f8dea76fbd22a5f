// The modes that git gives to the entries of a tree.
import type { Stats } from 'node:fs';

const PLAIN_MODE = '100644';
export const EXECUTABLE_MODE = '100755';
export const LINK_MODE = '120000';
export const REPOSITORY_MODE = '160000';

/** Of a file or a link. */
export function modeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return LINK_MODE;
  return stats.mode & 0o100 ? EXECUTABLE_MODE : PLAIN_MODE;
}
