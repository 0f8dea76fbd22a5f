import { isAbsolute, relative } from 'node:path';
import { type Env, shortenPath } from '../../../base/paths.ts';
import { fileLinks } from '../../../markdown/layout/links.ts';
import type { Layout } from '../../../markdown/stream.ts';
import { visibleText } from '../../../terminal/safe-text.ts';
import { link } from '../../../terminal/style.ts';
import { homeEnv, isHere, type Surface } from '../../surface.ts';

/** What a transcript's rows depend on, besides the thread. */
export interface View extends Required<Pick<Layout, 'fileLink'>>, Omit<Layout, 'fileLink'> {
  /** Each call with its output, each plan and all reasoning, instead of the turn at a glance. */
  readonly isFull: boolean;
  /** A path as safe, short text. */
  showPath(path: string): string;
}

/** `width` and `folder` are asked each time: the window can change, and the engine names the folder late. */
export function viewOf(surface: Surface, width: () => number, folder: () => string | undefined): View {
  const { drawings, env, host, reading } = surface;
  const show = (path: string) => showPath(path, folder(), homeEnv(host, env));
  return {
    get width() {
      return width();
    },
    drawings,
    isFull: reading.isFull,
    get folder() {
      return folder();
    },
    showPath: show,
    fileLink(path, at) {
      const { url } = fileLinks({ folder: folder(), home: env.HOME, editor: reading.editor })(path, at);
      return { name: show(path), url: isHere(host) ? url : undefined };
    },
  };
}

/** A path as a link, which opens at `line`. */
export function pathLink({ fileLink }: View, path: string, line?: number): string {
  const { name, url } = fileLink(path, { line });
  return url ? link(name, url) : name;
}

/** Relative to the thread's folder when it is inside it, and otherwise whole. */
export function showPath(path: string, cwd: string | undefined, env: Env): string {
  const inside = cwd && isAbsolute(path) ? relative(cwd, path) || '.' : '';
  const isInside = inside && inside !== '..' && !inside.startsWith('../');
  return visibleText(isInside ? inside : shortenPath(path, env)).replace(/[\n\t]/g, '␣');
}
