import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve, sep } from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

/** A file that ships with codexy, found the same way from the source and from the bundle. */
export function packageFile(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('codexy/package.json')), ...parts);
}

export function userHome(env: Env): string {
  return env.HOME || homedir();
}

/** Resolves a path as a person writes it: `~` is their home, and a relative path starts at `from`. */
export function resolvePath(path: string, env: Env, from = '.'): string {
  return resolve(
    from,
    path.replace(/^~(?=$|\/)/, () => userHome(env)),
  );
}

/** The inverse of `resolvePath`, for display. */
export function shortenPath(path: string, env: Env): string {
  const home = userHome(env);
  return path === home || path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}

/** The folders of the PATH. A relative one is left out, since it would run whatever a project has put there. */
export const pathFolders = (env: Env) => (env.PATH ?? '').split(delimiter).filter(isAbsolute);

/** Where codexy keeps its own files. */
export function codexyHome(env: Env): string {
  return resolvePath(env.CODEXY_HOME || '~/.codex-y', env);
}

/** The Codex home that the installer makes, apart from that of the user's own Codex. */
export const ownHome = (env: Env) => join(codexyHome(env), 'codex');
