import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import type { Env } from '../base/paths.ts';
import { type ChangedFile, DIFF_OPTIONS, PATCH_LIMIT, readChangedFiles } from './changes.ts';
import { Git, NO_PROGRAMS, OWN_IDENTITY } from './git.ts';

/** A file in a snapshot. Its mode is git's: a plain file, an executable or a link. */
export interface Entry {
  readonly mode: string;
  readonly blob: string;
}

/** What a snapshot knows beside its files. It is the message of its commit. */
export interface Extras {
  /** The files, and the folders with their slash, that were there and were not saved. */
  readonly uncovered: readonly string[];
  /** The permissions that git's modes and the umask would not give back. */
  readonly permissions: Readonly<Record<string, number>>;
}

export interface EntryChange {
  readonly path: string;
  readonly before?: Entry;
  readonly after?: Entry;
}

const CONFIG = {
  ...NO_PROGRAMS,
  ...{ 'core.autocrlf': 'false', 'core.fileMode': 'true', 'core.symlinks': 'true', 'core.precomposeUnicode': 'false' },
  ...{ 'core.splitIndex': 'false', 'core.untrackedCache': 'false', 'core.sparseCheckout': 'false', 'gc.auto': '0' },
  ...{
    'core.protectNTFS': 'false',
    'core.ignoreStat': 'false',
    'core.looseCompression': '1',
    'core.quotePath': 'false',
  },
};
/** Without these, the project's attributes would convert its files or run its filters. */
const BYTES_AS_THEY_ARE = '* -text -eol -filter -ident -working-tree-encoding\n';

/** Without a flush to the disk, which a snapshot's own objects do not get either. */
function writeWhole(path: string, text: string): void {
  makePrivateFolder(dirname(path));
  writeFileSync(`${path}.lock`, text);
  renameSync(`${path}.lock`, path);
}

/**
 * A git repository of our own that keeps snapshots of a folder. It borrows nothing from the user's, so their `git gc`
 * takes nothing from it. The working trees of one repository share a store. Its user holds a lock while changing it.
 */
export class Shadow {
  readonly store: string;
  readonly root: string;
  /** Git's folder for `root`: its index, and its latest snapshot as HEAD. */
  readonly treeFolder: string;
  /** It needs no `root`. */
  readonly git: Git;
  readonly #env: Env;

  constructor(store: string, root: string, env: Env) {
    this.store = store;
    this.root = root;
    this.treeFolder = join(store, 'worktrees', shortHash(root));
    this.git = new Git(store, env, CONFIG, { ...OWN_IDENTITY, GIT_DIR: store });
    this.#env = env;
  }

  /** Makes what is missing of the store, and gives the git that works on `root`. */
  prepare(): Git {
    const { store, treeFolder, root } = this;
    for (const name of ['objects', 'refs']) makePrivateFolder(join(store, name));
    const files = {
      [join(store, 'config')]: '[core]\n\trepositoryformatversion = 0\n',
      [join(store, 'info/attributes')]: BYTES_AS_THEY_ARE,
      [join(store, 'HEAD')]: 'ref: refs/none\n',
      [join(treeFolder, 'commondir')]: '../..\n',
      [join(treeFolder, 'gitdir')]: `${join(treeFolder, 'none/.git')}\n`,
      [join(treeFolder, 'HEAD')]: 'ref: refs/none\n',
    };
    for (const [path, text] of Object.entries(files)) if (!existsSync(path)) writeWhole(path, text);
    // Only a git that was killed can have left it.
    rmSync(join(treeFolder, 'index.lock'), { force: true });
    const otherCase = root.toLowerCase() === root ? root.toUpperCase() : root.toLowerCase();
    const config = { ...CONFIG, 'core.ignoreCase': String(otherCase !== root && existsSync(otherCase)) };
    return new Git(root, this.#env, config, {
      ...OWN_IDENTITY,
      GIT_DIR: treeFolder,
      GIT_WORK_TREE: root,
      GIT_OPTIONAL_LOCKS: '1',
    });
  }

  /** Keeps a snapshot for as long as the name is there. */
  keep(name: string, snapshot: string): void {
    writeWhole(join(this.store, 'refs', name), `${snapshot}\n`);
  }

  /** `name` may be a folder of names. */
  release(name: string): void {
    rmSync(join(this.store, 'refs', name), { recursive: true, force: true });
  }

  setHead(snapshot: string): void {
    writeWhole(join(this.treeFolder, 'HEAD'), `${snapshot}\n`);
  }

  commit(tree: string, extras: Extras): Promise<string> {
    return this.git.text(['commit-tree', '--no-gpg-sign', tree], { input: JSON.stringify(extras) });
  }

  async extrasOf(snapshot: string): Promise<Extras> {
    const commit = await this.git.text(['cat-file', 'commit', snapshot]);
    return JSON.parse(commit.slice(commit.indexOf('\n\n')));
  }

  async entriesOf(snapshot: string): Promise<Map<string, Entry>> {
    const rows = await this.git.fields(['ls-tree', '-r', '-z', snapshot]);
    return new Map(rows.map((row) => [row.slice(53), { mode: row.slice(0, 6), blob: row.slice(12, 52) }]));
  }

  async entryChanges(before: string, after: string): Promise<EntryChange[]> {
    const fields =
      before === after ? [] : await this.git.fields(['diff-tree', '-r', '-z', '--no-renames', before, after]);
    const entry = (mode = '', blob = '') => (Number(mode) ? { mode, blob } : undefined);
    return Array.from({ length: fields.length / 2 }, (_, at) => {
      const [oldMode, newMode, oldBlob, newBlob] = (fields[2 * at] ?? '').slice(1).split(' ');
      return { path: fields[2 * at + 1] ?? '', before: entry(oldMode, oldBlob), after: entry(newMode, newBlob) };
    });
  }

  /** The tree of `base`, or of nothing, with these files put in or taken out. */
  async treeWith(files: Iterable<readonly [path: string, entry: Entry | undefined]>, base?: string): Promise<string> {
    const env = { GIT_INDEX_FILE: join(this.store, `index-${randomUUID()}`) };
    const rows = [...files].toSorted(([, a], [, b]) => Number(Boolean(a)) - Number(Boolean(b)));
    const input = rows
      .map(([path, entry]) => `${entry?.mode ?? 0} ${entry?.blob ?? '0'.repeat(40)}\t${path}\0`)
      .join('');
    try {
      if (base) await this.git.run(['read-tree', base], { env });
      await this.git.run(['update-index', '-z', '--index-info'], { env, input });
      return await this.git.text(['write-tree'], { env });
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }

  async changedFiles(before: string, after: string): Promise<ChangedFile[]> {
    if (before === after) return [];
    return readChangedFiles(
      await this.git.fields(['diff-tree', '-r', '-z', '--raw', '--numstat', ...DIFF_OPTIONS, before, after]),
    );
  }

  async patch(before: string, after: string, path?: string): Promise<string> {
    const args = [
      'diff-tree',
      '-r',
      '-p',
      ...DIFF_OPTIONS,
      before,
      after,
      '--',
      ...(path ? [`:(literal)${path}`] : []),
    ];
    return (await this.git.run(args, { mostBytes: PATCH_LIMIT })).output.toString();
  }

  async read(blob: string): Promise<Buffer> {
    return (await this.git.run(['cat-file', 'blob', blob])).output;
  }

  write(content: Uint8Array): Promise<string> {
    return this.git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: content });
  }

  /** Deletes what no name and no working tree keeps. */
  async prune(): Promise<void> {
    await this.git.run(['prune', '--expire=now']);
  }

  async bytes(): Promise<number> {
    return 1024 * Number(/^size: (\d+)/m.exec(await this.git.text(['count-objects', '-v']))?.[1] ?? 0);
  }
}
