import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { stringify } from 'smol-toml';
import { makePrivateFolder } from '../../base/files.ts';
import { codexyHome, type Env, resolvePath } from '../../base/paths.ts';
import { readConfig } from '../../codex/config-file.ts';
import { portableConfig } from './portable-config.ts';

export const ownHome = (env: Env) => join(codexyHome(env), 'codex');

const listed = (heading: string, keys: readonly string[]) => (keys.length > 0 ? [[heading, ...keys].join('\n  ')] : []);

/** Makes codexy's Codex home, with the settings of the user's `config.toml`. Gives what to tell the user. */
export function makeOwnHome(env: Env): string[] {
  const home = resolvePath(env.CODEX_HOME || '~/.codex', env);
  const [original, copy] = [join(home, 'config.toml'), join(ownHome(env), 'config.toml')];
  makePrivateFolder(ownHome(env));
  if (!existsSync(original)) return [];
  const { config, leftOut, doubtful } = portableConfig(readConfig(home), home);
  // Written anew, since a comment may hold an old key.
  writeFileSync(copy, stringify(config), { mode: 0o600 });
  return [
    `Copied the settings in ${original} to ${copy}.`,
    ...listed('These were left out. Add the credentials that you need to the copy:', leftOut),
    ...listed('These were copied, and may hold a secret:', doubtful),
  ];
}
