import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { decodeText, makePrivateFolder } from '../../base/files.ts';
import { codexyHome, type Env, resolvePath } from '../../base/paths.ts';

/** The first would share the original's thread database, and the others are credentials. */
const LEFT_OUT = /^[ \t]*(sqlite_home|experimental_bearer_token|bearer_token)[ \t]*=[ \t]*(?:"[^"\n]+"|'[^'\n]+').*/gm;

export const ownHome = (env: Env) => join(codexyHome(env), 'codex');

/** Makes codexy's Codex home, with a copy of the user's `config.toml`. Gives what to tell the user. */
export function makeOwnHome(env: Env): string[] {
  const original = join(resolvePath(env.CODEX_HOME || '~/.codex', env), 'config.toml');
  makePrivateFolder(ownHome(env));
  if (!existsSync(original)) return [];
  const leftOut = new Set<string>();
  const config = decodeText(readFileSync(original), original).replace(LEFT_OUT, (_, key) => {
    leftOut.add(key);
    return `# ${key} was not copied.`;
  });
  writeFileSync(join(ownHome(env), 'config.toml'), config, { mode: 0o600 });
  return [`Copied ${original}${leftOut.size ? `, without ${[...leftOut].join(' and ')}` : ''}.`];
}
