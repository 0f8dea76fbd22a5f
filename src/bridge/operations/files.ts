import { stat } from 'node:fs/promises';
import type { Installation } from '../../codex/installation.ts';

/** What lies at a path that a thread names. */
export const findFile = (_: Installation, { path }: { path: string }) =>
  stat(path).then(
    (stats) => (stats.isDirectory() ? 'folder' : 'file'),
    () => undefined,
  );
