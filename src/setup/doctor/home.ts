import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { canWriteIn, isFolder } from '../../base/files.ts';
import { codexyHome, type Env } from '../../base/paths.ts';
import { loadSettings, settingsPath } from '../../base/settings.ts';
import { reasonOf } from '../../base/storage.ts';
import { readConfig } from '../../codex/config-file.ts';
import type { Installation } from '../../codex/installation.ts';
import { readSignIn } from '../../codex/sign-in-files.ts';
import { type Finding, fail, ok, skip, warn } from './finding.ts';

const SIGN_IN = 'Run `codexy login`.';
/** More than a file system would keep beside the file's name. */
const TRIAL_BYTES = 16 * 1024;

export async function checkSettings(env: Env): Promise<Finding> {
  await loadSettings(env);
  if (!canWriteIn(codexyHome(env))) {
    const problem = `${codexyHome(env)} is not a folder that codexy can write in, so drafts are not kept.`;
    return fail(problem, 'Correct its permissions, or set CODEXY_HOME to another folder.');
  }
  const refusal = tryWriting(codexyHome(env));
  if (refusal) {
    const problem = `Nothing can be saved in ${codexyHome(env)} (${refusal}), so drafts and checkpoints are not kept.`;
    return fail(problem, 'Free some space there, or set CODEXY_HOME to another folder.');
  }
  return ok(existsSync(settingsPath(env)) ? settingsPath(env) : `The defaults; there is no ${settingsPath(env)}`);
}

export function checkHome({ home }: Installation): Finding {
  if (!canWriteIn(home))
    return fail(`${home} is not a folder that Codex can write in.`, 'Correct its permissions, or name another home.');
  const refusal = tryWriting(home);
  if (refusal)
    return fail(`Codex can save nothing in ${home} (${refusal}).`, 'Free some space there, or name another home.');
  readConfig(home);
  return ok(isFolder(home) ? home : `${home}, which the first chat creates`);
}

/** Gives the reason for a failure. Permissions tell nothing of a full disk, nor free space of a quota. */
function tryWriting(folder: string): string | undefined {
  if (!isFolder(folder)) return tryWriting(dirname(folder));
  const path = join(folder, `.codexy-doctor-${process.pid}`);
  try {
    writeFileSync(path, randomBytes(TRIAL_BYTES), { flush: true });
    return undefined;
  } catch (error) {
    return reasonOf(error);
  } finally {
    attempt(() => rmSync(path));
  }
}

export function checkSignIn({ home, env }: Installation): Finding {
  const config = attempt(() => readConfig(home));
  if (!config) return skip('config.toml cannot be read.', 'Correct the home first.');
  const signIn = readSignIn(home, config);
  switch (signIn.kind) {
    case 'variable': {
      const { provider, variable } = signIn;
      // People paste the key itself here by mistake.
      const shown = /^[A-Z][A-Z\d_]*$/.test(variable) ? variable : 'the variable that env_key names';
      return env[variable]
        ? ok(`The provider ${provider} takes its key from ${shown}`)
        : warn(`The provider ${provider} needs ${shown}, which is not set.`, 'Set it before you start codexy.');
    }
    case 'needless':
      return ok(`The provider ${signIn.provider} needs no sign-in`);
    case 'keyring':
      return skip("Credentials are kept in the system's keyring.", 'Run `codexy login status`.');
    case 'chatgpt':
      return ok('A ChatGPT sign-in is stored');
    case 'apiKey':
      return ok('An API key is stored');
    case 'other':
      return ok('Credentials are stored');
    case 'unreadable':
      return warn(`${signIn.path} cannot be read.`, SIGN_IN);
    case 'none':
      return warn('Not signed in.', SIGN_IN);
  }
}
