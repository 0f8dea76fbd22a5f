import { join } from 'node:path';
import type { Env } from '../../base/paths.ts';
import { findCheckout } from '../../workspace/checkout.ts';
import { Repository } from '../../workspace/repository.ts';
import { fileStamp } from '../stamps.ts';
import type { TaskChange } from './task-change.ts';

const COMMITS = 500;
const LIMIT = { timeoutMs: 10_000 };

/** The files of a checkout that differ from its last commit, each with the time of its latest commit, or else 0. */
type Files = ReadonlyMap<string, number>;

/** Tells which files of the tasks that have no worktree are still to be committed. */
export class Uncommitted {
  /** The files whose change makes it ask git again. */
  paths: readonly string[] = [];
  readonly #env: Env;
  readonly #known = new Map<string, { stamp: string; files?: Files }>();

  constructor(env: Env) {
    this.#env = env;
  }

  /** A file that was committed since, and changed again, is no longer this task's. */
  pathsOf({ root, paths, at }: TaskChange): string[] {
    const files = this.#known.get(root)?.files;
    return paths.filter((path) => (files?.get(path) ?? Infinity) <= at);
  }

  /** Asks git again where its index or a task has moved on, and says whether it did. */
  async check(changes: readonly TaskChange[]): Promise<boolean> {
    const times = new Map<string, { first: number; last: number }>();
    for (const { root, at } of changes) {
      const { first = at, last = at } = times.get(root) ?? {};
      times.set(root, { first: Math.min(first, at), last: Math.max(last, at) });
    }
    const paths: string[] = [];
    let hasAsked = false;
    for (const [root, { first, last }] of times) {
      const checkout = findCheckout(root);
      const stamped = checkout ? ['index', 'logs/HEAD'].map((name) => join(checkout.gitFolder, name)) : [];
      paths.push(...stamped);
      const stamp = [first, last, stamped.map(fileStamp)].join();
      if (this.#known.get(root)?.stamp === stamp) continue;
      const files = checkout?.root === root ? await this.#read(root, first).catch(() => undefined) : undefined;
      this.#known.set(root, { stamp, files });
      hasAsked = true;
    }
    this.paths = paths;
    return hasAsked;
  }

  async #read(root: string, since: number): Promise<Files> {
    const { git } = await Repository.open(root, this.#env);
    const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules'];
    const files = new Map((await git.fields(status, LIMIT)).map((line) => [line.slice(3), 0]));
    if (files.size === 0) return files;
    const range = [`-${COMMITS}`, `--since=${new Date(since).toISOString()}`];
    // No path starts with a slash, so that marks a time.
    const form = ['-z', '--format=/%ct', '--name-only', '--no-renames', '--no-show-signature'];
    let at = 0;
    for (const field of await git.fields(['log', ...range, ...form], { ...LIMIT, answers: [128] })) {
      const path = field.replace(/^\n/, '');
      if (path.startsWith('/')) at = 1000 * Number(path.slice(1));
      else if (files.get(path) === 0) files.set(path, at);
    }
    return files;
  }
}
