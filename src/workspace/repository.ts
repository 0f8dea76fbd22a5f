// Reads the user's own repository, and runs none of the programs that it configures.
import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Env } from '../base/paths.ts';
import { DIFF_OPTIONS, type FileDiff, PATCH_LIMIT, readPatch } from './changes.ts';
import { Git, NO_PROGRAMS } from './git.ts';

const UNTRACKED = { files: 200, bytes: 256 * 1024 };

interface Scope {
  readonly branch?: string;
  readonly path?: string;
}

export class Repository {
  readonly root: string;
  readonly git: Git;

  static async open(folder: string, env: Env): Promise<Repository> {
    const git = new Git(folder, env);
    const root = await git.text(['rev-parse', '--show-toplevel']);
    // No switch turns filters off, so each is emptied by name.
    const keys = await git.fields(['config', '--list', '--name-only', '-z']);
    const filters = keys.filter((key) => /^filter\..*\.(clean|smudge|process|required)$/s.test(key));
    return new Repository(
      new Git(root, env, { ...NO_PROGRAMS, ...Object.fromEntries(filters.map((key) => [key, ''])) }),
    );
  }

  private constructor(git: Git) {
    this.root = git.folder;
    this.git = git;
  }

  async commitOf(name: string): Promise<string | undefined> {
    const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`];
    return (await this.git.text(args, { answers: [1, 128] })) || undefined;
  }

  /** It stands for HEAD before the first commit. */
  emptyTree(): Promise<string> {
    return this.git.text(['hash-object', '-t', 'tree', '--stdin']);
  }

  /**
   * All that differs from the last commit, or from where it parted from `branch`, staged or not. `unlisted` counts the
   * untracked files past the limit.
   */
  async changes({ branch, path }: Scope): Promise<{ changes: FileDiff[]; unlisted: number }> {
    const { git, root } = this;
    const head = await this.commitOf('HEAD');
    const parted = branch && head && (await git.text(['merge-base', branch, head], { answers: [1] }));
    const base = parted || branch || head || (await this.emptyTree());
    const paths = ['--', ...(path ? [`:(literal)${path}`] : [])];
    const patch = await git.text(['diff', ...DIFF_OPTIONS, '--ignore-submodules=dirty', base, ...paths], {
      mostBytes: PATCH_LIMIT,
    });
    const others = await git.fields(['ls-files', '--others', '--exclude-standard', '-z', ...paths]);
    const untracked = await Promise.all(others.slice(0, UNTRACKED.files).map((name) => readNew(join(root, name))));
    return { changes: [...(await readPatch(patch, root)), ...untracked], unlisted: others.length - untracked.length };
  }

  /** All but the current one, the latest first. */
  async otherBranches(): Promise<string[]> {
    const format = '--format=%(HEAD)%(refname:short)';
    const rows = await this.git.text(['for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes']);
    return rows.split('\n').flatMap((row) => (row.startsWith(' ') ? [row.slice(1)] : []));
  }

  async latestCommits(): Promise<{ sha: string; title: string }[]> {
    const rows = await this.git.text(['log', '--no-show-signature', '-100', '--format=%H %s']);
    return [...rows.matchAll(/^(\w+) (.*)$/gm)].map(([, sha = '', title = '']) => ({ sha, title }));
  }
}

async function readNew(path: string): Promise<FileDiff> {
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
