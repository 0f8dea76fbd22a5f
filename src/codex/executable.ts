import { readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { CodexyError } from '../base/errors.ts';
import { isProgram } from '../base/files.ts';
import { packageFile, pathFolders, resolvePath, userHome } from '../base/paths.ts';
import { system } from '../base/system/current.ts';
import type { Installation } from './installation.ts';
import { isTooOld, OLDEST_VERSION } from './version.ts';

export interface Executable {
  readonly path: string;
  readonly version: string;
  /** Why this one was chosen. */
  readonly source: string;
}

/** Finds the engine. Nothing is remembered between calls, since an update may move it at any time. */
export async function findExecutable(installation: Installation): Promise<Executable> {
  const { settings, env } = installation;
  if (settings.executable) return named(settings.executable, 'the executable setting', installation);
  if (env.CODEX_BIN) return named(env.CODEX_BIN, 'CODEX_BIN', installation);
  for (const [source, paths] of Object.entries(usualPlaces(installation))) {
    for (const path of paths) {
      const found = await inspect(path, source, installation);
      if (found && !isTooOld(found.version)) return found;
    }
  }
  throw new CodexyError(
    'no_engine',
    `No Codex engine of version ${OLDEST_VERSION} or later was found.`,
    'Install codexy again with its optional dependencies, or set CODEX_BIN to a Codex executable.',
  );
}

/** An engine that the user chose is never swapped for another. */
async function named(path: string, source: string, installation: Installation): Promise<Executable> {
  const remedy = 'Correct it, or remove it to use the engine that comes with codexy.';
  const candidates = path.includes('/') ? [resolvePath(path, installation.env)] : onPath(path, installation);
  const found = await inspect(candidates.find(isProgram) ?? '', source, installation);
  if (!found)
    throw new CodexyError('no_engine', `${source} is ${path}, which is not a Codex engine that runs.`, remedy);
  if (isTooOld(found.version)) {
    const problem = `${source} is Codex ${found.version}, and codexy needs ${OLDEST_VERSION} or later.`;
    throw new CodexyError('old_engine', problem, remedy);
  }
  return found;
}

function usualPlaces(installation: Installation): Record<string, string[]> {
  const user = userHome(installation.env);
  const folders = [join(user, '.local/bin'), join(user, '.npm-global/bin'), '/opt/homebrew/bin', '/usr/local/bin'];
  const inHome = ['.sandbox-bin', 'bin'].map((folder) => join(installation.home, folder));
  return {
    'the desktop app': system.desktopEngines(user),
    PATH: onPath('codex', installation),
    "a package manager's folder": [...folders, '/usr/bin', ...inHome].map((folder) => join(folder, 'codex')),
    'the embedded engine': [embeddedEngine() ?? ''],
  };
}

const onPath = (name: string, { env }: Installation) => pathFolders(env).map((folder) => join(folder, name));

export const embeddedEngine = () => nativeBinary(packageFile('package.json'));

/** The binary of the `@openai/codex` that is installed for the file at `from`. */
function nativeBinary(from: string): string | undefined {
  try {
    const launcher = createRequire(from).resolve('@openai/codex/package.json');
    const platform = createRequire(launcher).resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`);
    const vendor = join(dirname(platform), 'vendor');
    return join(vendor, readdirSync(vendor)[0] ?? '', 'bin', 'codex');
  } catch {
    return undefined;
  }
}

async function inspect(candidate: string, source: string, { env }: Installation): Promise<Executable | undefined> {
  if (!isProgram(candidate)) return undefined;
  // npm's `codex` is a Node script that only starts the native binary.
  const real = realpathSync(candidate);
  const path = (real.endsWith('/bin/codex.js') && nativeBinary(real)) || candidate;
  // Even `--version` writes helper links into its home, unless that home cannot exist.
  const options = { env: { ...env, CODEX_HOME: '/dev/null' }, extendEnv: false, reject: false, timeout: 10_000 };
  const { stdout } = await execa(path, ['--version'], { ...options, stdin: 'ignore' });
  const version = /^codex\S* (\d+\.\d+\.\d+\S*)/m.exec(stdout ?? '')?.[1];
  return version ? { path, version, source } : undefined;
}

export const HOST_NAME = 'codex-code-mode-host';

/** The program that runs a model's tool calls. The engine looks for it beside its own file, after following links. */
export function hostOf(executable: string): string | undefined {
  if (!isProgram(executable)) return undefined;
  const host = join(dirname(realpathSync(executable)), HOST_NAME);
  return isProgram(host) ? host : undefined;
}
