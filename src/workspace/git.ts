import { type ExecFileException, execFile } from 'node:child_process';
import { CodexyError } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import type { Env } from '../base/paths.ts';

const LAST_OUTPUT_MS = 500;
const OUTPUT_LIMIT = 64 * 1024 * 1024;
/** What a hook of git's own, or a shell inside one, leaves in the environment to name a repository. */
const NAMES_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|(ALTERNATE_)?OBJECT_DIRECTOR.*)$/;

/** A checkout that fails gives no reason. */
const NO_SPACE = /No space left|Out of diskspace|quota exceeded|unable to write (new.)?(index )?file/i;

/** A repository's config can name programs for git to run. Filters have no such switch. */
export const NO_PROGRAMS = { 'core.fsmonitor': 'false', 'core.hooksPath': '/dev/null' };

const AUTHOR = { NAME: 'codexy', EMAIL: 'codexy@localhost' };
/** For the commits that are codexy's and not the user's. */
export const OWN_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(AUTHOR).map(([field, value]) => [`GIT_${role}_${field}`, value]),
  ),
);

export interface RunOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Env;
  /** The exit codes that are an answer, beside 0. */
  readonly answers?: readonly number[];
  /** A hook may leave a process behind that holds the output open. */
  readonly runsHooks?: boolean;
  readonly timeoutMs?: number;
  readonly mostBytes?: number;
}

/** The `git` program, in one folder and with one set of settings. */
export class Git {
  readonly folder: string;
  readonly #env: Env;

  /** `own` is for the variables that choose the repository, which are never inherited. */
  constructor(folder: string, env: Env, config: Readonly<Record<string, string>> = NO_PROGRAMS, own: Env = {}) {
    const settings = Object.entries(config).flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]);
    this.folder = folder;
    this.#env = {
      ...Object.fromEntries([...Object.entries(env).filter(([name]) => !NAMES_A_REPOSITORY.test(name)), ...settings]),
      GIT_CONFIG_COUNT: String(settings.length / 2),
      GIT_OPTIONAL_LOCKS: '0',
      // A partial clone would fetch what it lacks, through a program of its choosing.
      GIT_ALLOW_PROTOCOL: '',
      LANGUAGE: 'C',
      ...own,
    };
  }

  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).output.toString().replace(/\n$/, '');
  }

  /** The fields of an output that `-z` has separated. */
  async fields(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).output.toString().split('\0').slice(0, -1);
  }

  async run(args: readonly string[], options: RunOptions = {}): Promise<{ output: Buffer; exitCode: number }> {
    const { input = '', env, answers = [], timeoutMs: timeout, mostBytes: maxBuffer = OUTPUT_LIMIT } = options;
    const how = { timeout, maxBuffer, cwd: this.folder, env: { ...this.#env, ...env }, encoding: 'buffer' } as const;
    // Not execa, which takes longer to load than a snapshot takes.
    const [error, output, stderr] = await new Promise<[ExecFileException | null, Buffer, Buffer]>((resolve) => {
      const child = execFile('git', args, how, (...result) => resolve(result));
      const stopReading = () => [child.stdout?.destroy(), child.stderr?.destroy()];
      if (options.runsHooks) child.once('exit', () => setTimeout(stopReading, LAST_OUTPUT_MS).unref());
      child.stdin?.on('error', () => {}).end(input);
    });
    if (!error) return { output, exitCode: 0 };
    const { code, killed } = error;
    if (typeof code === 'number' && answers.includes(code)) return { output, exitCode: code };
    if (code === 'ENOENT' && !isFolder(this.folder))
      throw new CodexyError('no_folder', `There is no folder ${this.folder} on this machine.`, 'Put it back.');
    if (code === 'ENOENT') throw new CodexyError('no_git', 'git is not on the PATH.', 'Install it.');
    if (killed || code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
      throw new CodexyError(
        'too_large',
        `There is too much for git ${args[0]} here.`,
        'Name a path, or run git yourself.',
      );
    const said = (stderr.toString() || output.toString()).trim().slice(-2000);
    if (said.includes('not a git repository'))
      throw new CodexyError('not_a_repository', 'This folder is not in a git repository.', '`git init` makes it one.');
    if (NO_SPACE.test(said))
      throw new CodexyError(
        'git_failed',
        `git ${args[0]} failed: ${said}\n`,
        'The disk may be full. Free some space, and try again.',
      );
    throw new CodexyError('git_failed', `git ${args[0]} failed:`, said || error.message);
  }
}
