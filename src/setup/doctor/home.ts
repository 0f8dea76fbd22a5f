// These only read files: the engine writes in its home whatever it is asked.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Fields, fieldsOf, stringOf } from '../../base/fields.ts';
import { isFolder } from '../../base/files.ts';
import { codexyHome, type Env } from '../../base/paths.ts';
import { loadSettings, settingsPath } from '../../base/settings.ts';
import { readConfig } from '../../codex/config-file.ts';
import type { Installation } from '../../codex/installation.ts';
import { canWriteIn } from '../can-write.ts';
import { type Finding, fail, ok, skip, warn } from './finding.ts';

const SIGN_IN = 'Run `codexy login`.';

export async function checkSettings(env: Env): Promise<Finding> {
  await loadSettings(env);
  if (!canWriteIn(codexyHome(env))) {
    const problem = `${codexyHome(env)} is not a folder that codexy can write in, so drafts are not kept.`;
    return fail(problem, 'Correct its permissions, or set CODEXY_HOME to another folder.');
  }
  return ok(existsSync(settingsPath(env)) ? settingsPath(env) : `The defaults; there is no ${settingsPath(env)}`);
}

export function checkHome({ home }: Installation): Finding {
  if (!canWriteIn(home))
    return fail(`${home} is not a folder that Codex can write in.`, 'Correct its permissions, or name another home.');
  readConfig(home);
  return ok(isFolder(home) ? home : `${home}, which the first chat creates`);
}

export function checkSignIn({ home, env }: Installation): Finding {
  let config: Fields;
  try {
    config = readConfig(home);
  } catch {
    return skip('config.toml cannot be read.', 'Correct the home first.');
  }
  const name = stringOf(config.model_provider) ?? 'openai';
  const provider = fieldsOf(fieldsOf(config.model_providers)[name]);
  const variable = stringOf(provider.env_key);
  if (variable) {
    // People paste the key itself here by mistake.
    const shown = /^[A-Z][A-Z\d_]*$/.test(variable) ? variable : 'the variable that env_key names';
    return env[variable]
      ? ok(`The provider ${name} takes its key from ${shown}`)
      : warn(`The provider ${name} needs ${shown}, which is not set.`, 'Set it before you start codexy.');
  }
  if (name !== 'openai' && !provider.requires_openai_auth) return ok(`The provider ${name} needs no sign-in`);
  const store = stringOf(config.cli_auth_credentials_store);
  const path = join(home, 'auth.json');
  if (store === 'keyring' || (store === 'auto' && !existsSync(path)))
    return skip("Credentials are kept in the system's keyring.", 'Run `codexy login status`.');
  return existsSync(path) ? checkCredentials(path) : warn('Not signed in.', SIGN_IN);
}

function checkCredentials(path: string): Finding {
  try {
    const { tokens, OPENAI_API_KEY, ...others } = fieldsOf(JSON.parse(readFileSync(path, 'utf8')));
    if (tokens || OPENAI_API_KEY) return ok(`${tokens ? 'A ChatGPT sign-in' : 'An API key'} is stored`);
    return others.auth_mode ? ok('Credentials are stored') : warn('Not signed in.', SIGN_IN);
  } catch {
    // The parser's message would quote the file.
    return warn(`${path} cannot be read.`, SIGN_IN);
  }
}
