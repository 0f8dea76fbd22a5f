import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { execa } from 'execa';
import { quote } from 'shlex';
import { stringify } from 'smol-toml';
import { makePrivateFolder } from '../../base/files.ts';
import { type Env, ownHome, resolvePath } from '../../base/paths.ts';
import { loadSettings, settingsPath } from '../../base/settings.ts';
import type { Settings } from '../../base/settings-schema.ts';
import { readConfig } from '../../codex/config-file.ts';
import { findProgram } from '../../media/tex/programs.ts';
import { installCommand } from '../doctor/install-command.ts';
import { smokeTest } from '../smoke-test.ts';
import { installedCommand, makePart, recordCommand, recordPath, removeOldParts } from './app-folder.ts';
import { chooseEngine } from './choose-engine.ts';
import { copyDependencies, copyPackage } from './copy-package.ts';
import { editSettings, type SettingChanges } from './edit-settings.ts';
import { checkLauncherPath, removeLauncher, writeLauncher } from './launcher.ts';
import { portableConfig } from './portable-config.ts';

export const DEFAULT_BIN = '~/.local/bin';

const OPTIONAL = [
  { name: 'TeX', part: 'tex', program: 'pdflatex' },
  { name: 'Poppler', part: 'poppler', program: 'pdftocairo' },
] as const;

/** Paths are absolute. */
export interface InstallOptions {
  readonly checkout: string;
  readonly env: Env;
  readonly say: (line: string) => void;
  readonly binDir?: string;
  readonly codex?: string;
  readonly host?: string;
  readonly shared?: boolean;
  readonly separate?: boolean;
}

/** Installs or upgrades. Writing the command is the last step, and a failure before it undoes the others. */
export async function install(options: InstallOptions): Promise<void> {
  const { checkout, env, say, binDir } = options;
  const earlier = installedCommand(env);
  const command = binDir ? join(binDir, 'codexy') : (earlier ?? resolvePath(`${DEFAULT_BIN}/codexy`, env));
  checkLauncherPath(command);
  const settings = await loadSettings(env);
  const changes = homeChange(options, settings, earlier !== undefined);
  const home = resolvePath({ ...settings, ...changes }.codexHome || officialHome(env), env);
  const undo: (() => void)[] = [];
  const made = (path: string) => {
    undo.push(() => rmSync(path, { recursive: true, force: true }));
    return path;
  };

  const release = made(makePart('release', env));
  try {
    const makeFolder = () => made(makePart('engine', env));
    const engine = await chooseEngine({ ...options, release, home, settings, makeFolder });
    if (engine.pinned) changes.executable = engine.path;
    say('Copying codexy, its engine and its TeX helper files…');
    await copyPackage(checkout, release);
    await copyDependencies(checkout, release);
    await execa(process.execPath, [join(release, 'bin', 'codexy.js'), '--version']);
    say(`Running a tool call on Codex ${engine.version}…`);
    await smokeTest({ executable: engine.path, env });

    if (home === ownHome(env) && !existsSync(home)) {
      made(home);
      for (const line of makeOwnHome(env)) say(line);
    }
    undo.push(restorerOf(settingsPath(env)), restorerOf(recordPath(env)));
    editSettings(changes, env);
    recordCommand(command, env);
    writeLauncher(command, release, env);
  } catch (error) {
    for (const step of undo.toReversed()) step();
    throw error;
  }
  if (earlier && !isSameFile(earlier, command)) removeLauncher(earlier);
  await removeOldParts([release, changes.executable ?? settings.executable], env);
  say(`${earlier ? 'Upgraded' : 'Installed'} ${command}. Its Codex home is ${home}.`);
  for (const line of [...homeChoice(home, env), ...nextSteps(command, home, env)]) say(line);
}

/** With no flag, an upgrade keeps the home that is in use, and so does a first install where the user has set one. */
function homeChange({ shared, separate, env }: InstallOptions, settings: Settings, isUpgrade: boolean): SettingChanges {
  const current = settings.codexHome && resolvePath(settings.codexHome, env);
  if (shared) return current === ownHome(env) ? { codexHome: undefined } : {};
  return separate || !(isUpgrade || current) ? { codexHome: ownHome(env) } : {};
}

function restorerOf(path: string): () => void {
  const before = existsSync(path) ? readFileSync(path) : undefined;
  return () => {
    if (!before) rmSync(path, { force: true });
    else if (!before.equals(readFileSync(path))) writeFileSync(path, before);
  };
}

const isSameFile = (one: string, other: string) => existsSync(one) && realpathSync(one) === realpathSync(other);

/** What the choice of home means, and how to make the other one. */
export function homeChoice(home: string, env: Env): string[] {
  const official = officialHome(env);
  if (home === official) {
    return [
      'That home is shared with the official `codex`: both have the same threads, sign-in and config.toml.',
      'To keep them apart, run: npm run setup -- --separate',
    ];
  }
  return [
    `That home is separate from the official \`codex\`'s, ${official}: neither sees the other's threads.`,
    home === ownHome(env)
      ? 'To work on the same threads, with the same sign-in, run: npm run setup -- --shared'
      : `To work on the same threads, remove codexHome from ${settingsPath(env)}.`,
  ];
}

function nextSteps(command: string, home: string, env: Env): string[] {
  const steps: string[] = [];
  const onPath = (env.PATH ?? '').split(delimiter).map((folder) => resolve(folder, 'codexy'));
  if (!onPath.some((path) => isSameFile(path, command))) {
    const line = `export PATH=${quote(dirname(command))}:"$PATH"`;
    steps.push(`${dirname(command)} is not on your PATH. Add this line to your shell's profile: ${line}`);
  } else {
    const first = onPath.find(existsSync) ?? command;
    if (!isSameFile(first, command)) steps.push(`${first} comes earlier on your PATH. Remove it to use this install.`);
  }
  if (home === ownHome(env) && !existsSync(join(home, 'auth.json'))) {
    steps.push('This home has a sign-in of its own. To sign in, run: codexy login');
  }
  for (const { name, part, program } of OPTIONAL) {
    if (findProgram(program, env)) continue;
    const remedy = installCommand(part, env) ?? 'use your package manager';
    steps.push(`${name} is missing, so MathJax sets the formulas. To add it: ${remedy}`);
  }
  return steps;
}

const officialHome = (env: Env) => resolvePath(env.CODEX_HOME || '~/.codex', env);

const listed = (heading: string, keys: readonly string[]) => (keys.length > 0 ? [[heading, ...keys].join('\n  ')] : []);

/** Makes codexy's Codex home, with the settings of the user's `config.toml`. Gives what to tell the user. */
export function makeOwnHome(env: Env): string[] {
  const home = officialHome(env);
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
