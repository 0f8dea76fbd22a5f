import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { codexyHome } from '../base/paths.ts';
import type { Installation } from './installation.ts';

/** A home that is reached through a link is the same home. */
export const realHome = (home: string) => (isFolder(home) ? realpathSync(home) : home);

/** Where codexy keeps its records of one Codex home. A copy of a home has the same thread ids, so each has its own. */
export function recordsFolder(
  { home, env }: Installation,
  kind: 'bin' | 'runs' | 'notes' | 'checkpoints' | 'worktrees' | 'inbox' | 'reviews',
): string {
  return join(codexyHome(env), kind, shortHash(realHome(home)));
}
