import { isAbsolute, relative } from 'node:path';
import { type Env, shortenPath } from '../../../base/paths.ts';
import type { Layout } from '../../../markdown/stream.ts';
import { visibleText } from '../../../terminal/safe-text.ts';

/** What a transcript's rows depend on, besides the thread. */
export interface View extends Layout {
  /** A path as safe, short text. */
  showPath(path: string): string;
}

/** Relative to the thread's folder when it is inside it, and otherwise whole. */
export function showPath(path: string, cwd: string | undefined, env: Env): string {
  const inside = cwd && isAbsolute(path) ? relative(cwd, path) : '';
  return visibleText(inside && !inside.startsWith('..') ? inside : shortenPath(path, env)).replace(/[\n\t]/g, '␣');
}
