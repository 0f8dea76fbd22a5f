import { spawnSync } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { pathFolders } from '../paths.ts';
import type { ImageSource, System } from './system.ts';

const LSOF_MS = 5000;
const APPS = ['Codex.app', 'ChatGPT.app'];
// Contents/MacOS is left out: on a disk that ignores case, `codex` there is the app's own window.
const ENGINES = ['Contents/Resources/codex', 'Contents/Resources/codex-cli/bin/codex'];

const PASTEBOARD: ImageSource = {
  program: ['osascript', '-e', 'the clipboard as «class PNGf»'],
  // AppleScript prints data as «data PNGf89504E47…».
  decode: (output) => Buffer.from(/PNGf(\w*)/.exec(output.toString())?.[1] ?? '', 'hex'),
};

export const macos: System = {
  // launchd reaps a detached process at once.
  isZombie: () => false,
  startOf: (pid) => columnOf(pid, 'lstart') || undefined,
  // `ps` joins the words with spaces, which the program's path may hold too. `comm` is that whole path.
  argumentsOf: (pid) => columnOf(pid, 'args').slice(columnOf(pid, 'comm').length).split(' ').slice(1),
  hasPipedInput: () => fstatSync(0).size > 0,
  processTable: () =>
    [...ps('-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=').matchAll(/(\d+) +(\d+) +(\d+)/g)].map(
      ([, pid, parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }),
    ),
  listenerOf: async (path) => Number((await lsof('-t', '--', path))?.[0]) || undefined,
  // lsof shows open files. That is enough, since Codex keeps a lock file open only while it holds the lock.
  async lockHolders(folder) {
    const lines = await lsof('-Fpn', '+d', folder);
    if (!lines) return undefined;
    const holders = new Map<string, number>();
    let pid = 0;
    for (const line of lines) {
      if (line.startsWith('p')) pid = Number(line.slice(1));
      if (line.startsWith('n')) holders.set(basename(line), pid);
    }
    return holders;
  },
  // lsof walks the open files of every process.
  listsLocksCheaply: false,

  browser: () => 'open',
  // pbcopy reads its input in the locale's encoding.
  copiers: () => [{ program: ['pbcopy'], env: { LC_ALL: 'en_US.UTF-8' } }],
  // By default iTerm2 refuses OSC 52, and shows a banner about it.
  prefersCopier: true,
  imageSources: (env) => (env.SSH_CONNECTION ? [] : [PASTEBOARD]),

  programFolders: ['/Library/TeX/texbin', '/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin'],
  desktopEngines: (userHome) =>
    ['/Applications', join(userHome, 'Applications')].flatMap((folder) =>
      APPS.flatMap((app) => ENGINES.map((engine) => join(folder, app, engine))),
    ),
  packageManager: 'brew',
};

/** A PATH may lack the system's folders. */
const searchPath = () => [...pathFolders(process.env), '/bin', '/usr/sbin'].join(delimiter);

const ps = (...args: string[]) =>
  spawnSync('ps', args, { encoding: 'utf8', env: { PATH: searchPath(), LC_ALL: 'C', TZ: 'UTC' } }).stdout?.trim() ?? '';

const columnOf = (pid: number, name: string) => ps('-ww', '-o', `${name}=`, '-p', String(pid));

/** The lines that lsof prints, or nothing where it failed. */
async function lsof(...args: string[]): Promise<string[] | undefined> {
  const { execa } = await import('execa');
  const options = { env: { PATH: searchPath() }, reject: false, timeout: LSOF_MS };
  const { stdout, exitCode } = await execa('lsof', ['-w', ...args], options);
  // It exits with 1 whenever some file that it was asked about is not open.
  return exitCode === 0 || exitCode === 1 ? stdout.split('\n') : undefined;
}
