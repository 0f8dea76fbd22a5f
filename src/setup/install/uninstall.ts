import { rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import { codexyHome, resolvePath } from '../../base/paths.ts';
import { loadSettings } from '../../base/settings.ts';
import { appFolder, installedCommand, partsInUse } from './app-folder.ts';
import { editSettings } from './edit-settings.ts';
import { DEFAULT_BIN, type InstallOptions } from './install.ts';
import { removeLauncher } from './launcher.ts';

/** Removes the command and the program. Threads, settings and the sign-in stay. */
export async function uninstall({ env, say, binDir }: InstallOptions): Promise<void> {
  const inUse = await partsInUse(env);
  if (!inUse) {
    const problem = 'The installer needs `ps` to tell whether codexy is running, and could not run it.';
    throw new CodexyError('no_ps', problem, 'Install the procps package, and try again.');
  }
  if (inUse.length > 0) {
    const remedy = 'Quit codexy, run `codexy server stop`, and try again.';
    throw new CodexyError('in_use', `codexy or its server is running from ${inUse[0]}.`, remedy);
  }
  const { executable } = await loadSettings(env);
  if (executable?.startsWith(appFolder(env) + sep)) editSettings({ executable: undefined }, env);
  const command = installedCommand(env) ?? join(binDir ?? resolvePath(DEFAULT_BIN, env), 'codexy');
  const removed = removeLauncher(command);
  rmSync(appFolder(env), { recursive: true, force: true });
  say(
    removed
      ? `Removed ${command}. Your data stays in ${codexyHome(env)}.`
      : `The installer has no ${command} to remove.`,
  );
}
