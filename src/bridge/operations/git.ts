// Reads a working tree. A repository's config can name programs for git to run, and none of them runs here.

import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { parsePatch, type StructuredPatch } from 'diff';
import { execa } from 'execa';
import { CodexyError } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import type { Env } from '../../base/paths.ts';
import type { FileChange } from '../../thread/model.ts';
import type { Chat } from '../chat/chat.ts';

const OUTPUT_LIMIT = 16 * 1024 * 1024;
const UNTRACKED = { files: 200, bytes: 256 * 1024 };
const NO_PROGRAMS = { 'core.fsmonitor': 'false', 'core.hooksPath': '/dev/null' };
const DIFF = `diff --no-ext-diff --no-textconv --no-color --find-renames --submodule=short --ignore-submodules=dirty
  --src-prefix=a/ --dst-prefix=b/`.split(/\s+/);

/** `note` says why a change has no lines, or that git does not track the file. */
type TreeChange = FileChange & { readonly note?: string };

export const gitChanges = async (chat: Chat) => (await repositoryOf(chat)).changes();
export const gitBranches = async (chat: Chat) => (await repositoryOf(chat)).otherBranches();
export const gitCommits = async (chat: Chat) => (await repositoryOf(chat)).latestCommits();

async function repositoryOf({ conversation, state }: Chat): Promise<Repository> {
  if (!state.get().thread.cwd) await conversation.connect();
  return Repository.open(state.get().thread.cwd ?? '', conversation.installation.env);
}

class Repository {
  #root: string;
  readonly #env: Env;
  readonly #config: Record<string, string> = { ...NO_PROGRAMS };

  static async open(folder: string, env: Env): Promise<Repository> {
    if (!isFolder(folder))
      throw new CodexyError('no_folder', `There is no folder ${folder} on this machine.`, 'Run git where it is.');
    const repository = new Repository(folder, env);
    repository.#root = await repository.#git('rev-parse', '--show-toplevel');
    // No switch turns filters off, so each is emptied by name.
    for (const key of (await repository.#git('config', '--list', '--name-only', '-z')).split('\0')) {
      if (/^filter\..*\.(clean|smudge|process|required)$/s.test(key)) repository.#config[key] = '';
    }
    return repository;
  }

  private constructor(folder: string, env: Env) {
    this.#root = folder;
    this.#env = env;
  }

  /** All that differs from the last commit, staged or not. `unlisted` counts the untracked files past the limit. */
  async changes(): Promise<{ changes: TreeChange[]; unlisted: number }> {
    const base = await this.#git('rev-parse', '--verify', 'HEAD').catch(() =>
      this.#git('hash-object', '-t', 'tree', '--stdin'),
    );
    const patch = await this.#git(...DIFF, base, '--');
    const others = (await this.#git('ls-files', '--others', '--exclude-standard', '-z')).split('\0').filter(Boolean);
    const untracked = await Promise.all(
      others.slice(0, UNTRACKED.files).map((path) => readNew(join(this.#root, path))),
    );
    const tracked = patch ? parsePatch(`${patch}\n`).map((file) => changeOf(file, this.#root)) : [];
    return { changes: [...tracked, ...untracked], unlisted: others.length - untracked.length };
  }

  /** All but the current one, the latest first. */
  async otherBranches(): Promise<string[]> {
    const rows = await this.#git(
      'for-each-ref',
      '--sort=-committerdate',
      '--format=%(HEAD)%(refname:short)',
      'refs/heads',
      'refs/remotes',
    );
    return rows.split('\n').flatMap((row) => (row.startsWith(' ') ? [row.slice(1)] : []));
  }

  async latestCommits(): Promise<{ sha: string; title: string }[]> {
    const rows = await this.#git('log', '--no-show-signature', '-100', '--format=%H %s');
    return [...rows.matchAll(/^(\w+) (.*)$/gm)].map(([, sha = '', title = '']) => ({ sha, title }));
  }

  async #git(...args: string[]): Promise<string> {
    const config = Object.entries(this.#config);
    const env = {
      ...this.#env,
      ...Object.fromEntries(
        config.flatMap(([key, value], index) => [
          [`GIT_CONFIG_KEY_${index}`, key],
          [`GIT_CONFIG_VALUE_${index}`, value],
        ]),
      ),
      GIT_CONFIG_COUNT: String(config.length),
      GIT_OPTIONAL_LOCKS: '0',
      // A partial clone would fetch what it lacks, through a program of its choosing.
      GIT_ALLOW_PROTOCOL: '',
      LC_ALL: 'C',
    };
    const options = { cwd: this.#root, env, extendEnv: false, input: '', maxBuffer: OUTPUT_LIMIT, reject: false };
    const { failed, code, isMaxBuffer, stdout, stderr } = await execa('git', args, options);
    if (!failed) return stdout;
    if (code === 'ENOENT') throw new CodexyError('no_git', 'git is not on the PATH.', 'Install it.');
    if (isMaxBuffer) throw new CodexyError('too_large', 'The changes are over 16 MiB.', 'Read them with `git diff`.');
    if (stderr.includes('not a git repository'))
      throw new CodexyError('not_a_repository', 'This folder is not in a git repository.', '`git init` makes it one.');
    throw new CodexyError('git_failed', `git ${args[0]} failed:`, stderr);
  }
}

function changeOf(file: StructuredPatch, root: string): TreeChange {
  const [before = '', after = ''] = [file.oldFileName, file.newFileName].map((name = '') => join(root, name.slice(2)));
  const note = file.isBinary ? 'binary' : file.oldMode && file.newMode && `mode ${file.newMode.slice(-3)}`;
  if (file.isCreate || file.isDelete) {
    const lines = file.hunks.flatMap(({ lines }) => lines).filter((line) => !line.startsWith('\\'));
    const diff = lines.map((line) => `${line.slice(1)}\n`).join('');
    return file.isCreate ? { kind: 'add', path: after, diff, note } : { kind: 'delete', path: before, diff, note };
  }
  const diff = file.hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);
  return { kind: 'update', path: before, movedTo: after === before ? undefined : after, diff: diff.join('\n'), note };
}

async function readNew(path: string): Promise<TreeChange> {
  const added = (diff: string, why?: string) =>
    ({ kind: 'add', path, diff, note: why ? `untracked, ${why}` : 'untracked' }) as const;
  try {
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) return added(await readlink(path), 'a link');
    if (!stats.isFile()) return added('', 'a repository');
    if (stats.size > UNTRACKED.bytes) return added('', 'too large to show');
    const bytes = await readFile(path);
    return bytes.includes(0) ? added('', 'binary') : added(bytes.toString());
  } catch {
    return added('', 'unreadable');
  }
}
