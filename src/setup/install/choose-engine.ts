import { existsSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import { isProgram } from '../../base/files.ts';
import type { Env } from '../../base/paths.ts';
import type { Settings } from '../../base/settings-schema.ts';
import { embeddedEngine, findExecutable, HOST_NAME, hostOf } from '../../codex/executable.ts';
import { copy } from './copy-package.ts';

interface Choice {
  readonly checkout: string;
  readonly release: string;
  readonly home: string;
  readonly env: Env;
  readonly settings: Settings;
  readonly codex?: string;
  readonly host?: string;
  readonly makeFolder: () => string;
}

/** The engine that the installed command will run. `pinned` says that only the `executable` setting leads to it. */
export async function chooseEngine({ checkout, release, home, env, settings, codex, host, makeFolder }: Choice) {
  const found = await findExecutable({ home, env, settings: codex ? { executable: codex } : settings }).catch(
    (error) => {
      if (!codex || !(error instanceof CodexyError)) throw error;
      const problem = error.problem.replace('the executable setting', '--codex');
      throw new CodexyError(error.code, problem, 'Correct it, or leave it out.');
    },
  );
  const real = realpathSync(found.path);
  if (host && !isProgram(host)) {
    throw new CodexyError('no_host', `--host is ${host}, which is not a program.`, `Name a ${HOST_NAME}.`);
  }
  const itsHost = host ?? hostOf(found.path);
  if (!itsHost) {
    const remedy = 'Name one with --host, or another engine with --codex.';
    throw new CodexyError(
      'no_host',
      `${found.path} has no ${HOST_NAME}, without which most models can run no tool.`,
      remedy,
    );
  }
  const { version } = found;
  if (host || (codex && real.startsWith(checkout + sep))) {
    return { path: await copyEngine(real, itsHost, makeFolder()), version, pinned: true };
  }
  const isEmbedded = found.path === embeddedEngine();
  return { path: isEmbedded ? join(release, relative(checkout, real)) : found.path, version, pinned: Boolean(codex) };
}

/** The engine looks for its host beside itself, and the user's own copy must stay as it is. */
async function copyEngine(engine: string, host: string, folder: string): Promise<string> {
  const root = dirname(dirname(engine));
  // A packaged engine also finds its sandbox program and ripgrep from its own place.
  const isPackaged = existsSync(join(root, 'codex-package.json'));
  const path = join(folder, isPackaged ? relative(root, engine) : 'codex');
  await (isPackaged ? copy(root, folder) : copy(engine, path));
  rmSync(join(dirname(path), HOST_NAME), { force: true });
  await copy(host, join(dirname(path), HOST_NAME));
  return path;
}
