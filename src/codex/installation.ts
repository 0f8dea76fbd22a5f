import { join } from 'node:path';
import { CodexyError } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { type Env, resolvePath, userHome } from '../base/paths.ts';
import { loadSettings } from '../base/settings.ts';
import type { Settings } from '../base/settings-schema.ts';

/** A server that somebody else runs, perhaps on another machine. */
export interface Remote {
  readonly address: string;
  readonly token?: string;
}

/** The Codex that this process works with, and what is needed to reach or start it. */
export interface Installation {
  readonly home: string;
  readonly env: Env;
  readonly settings: Settings;
  /** Takes the place of the home's shared server. The files in the home then say nothing about its threads. */
  readonly remote?: Remote;
}

export const defaultHome = (env: Env) => join(userHome(env), '.codex');

export async function findInstallation(env: Env, codexHome?: string): Promise<Installation> {
  return installationOf(env, await loadSettings(env), codexHome);
}

export function installationOf(env: Env, settings: Settings, codexHome?: string): Installation {
  const choices = {
    '--codex-home': codexHome,
    'the codexHome setting': settings.codexHome,
    CODEX_HOME: env.CODEX_HOME,
  };
  const [source, chosen] = Object.entries(choices).find(([, path]) => path) ?? [];
  const home = chosen ? resolvePath(chosen, env) : defaultHome(env);
  if (home !== defaultHome(env) && !isFolder(home)) {
    const problem = `The Codex home ${home}, named by ${source}, is not a folder.`;
    throw new CodexyError('no_codex_home', problem, 'Create it, or correct the path.');
  }
  return { home, env, settings };
}

/** Points the engine at the home. It creates the default one itself, but only when CODEX_HOME is unset. */
export function engineEnv({ home, env }: Installation): Env {
  return { ...env, CODEX_HOME: isFolder(home) || home !== defaultHome(env) ? home : undefined };
}
