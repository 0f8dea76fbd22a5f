import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';

/** One working tree of a repository. */
export interface Checkout {
  readonly root: string;
  /** Git's folder for this working tree, and the one that all the repository's trees share. */
  readonly gitFolder: string;
  readonly commonFolder: string;
}

const firstLine = (path: string) => attempt(() => readFileSync(path, 'utf8').split('\n')[0]?.trim());

/** The working tree that holds a folder. It runs no git, since a list asks for each of its rows. */
export function findCheckout(folder: string): Checkout | undefined {
  for (
    let root = attempt(() => realpathSync(folder));
    root;
    root = root === dirname(root) ? undefined : dirname(root)
  ) {
    const dotGit = join(root, '.git');
    const named = isFolder(dotGit) ? '.git' : /^gitdir: (.+)/.exec(firstLine(dotGit) ?? '')?.[1];
    const gitFolder = named && resolve(root, named);
    if (gitFolder && existsSync(join(gitFolder, 'HEAD')))
      return { root, gitFolder, commonFolder: resolve(gitFolder, firstLine(join(gitFolder, 'commondir')) ?? '.') };
  }
  return undefined;
}

export const isInside = (folder: string, path: string) => `${path}/`.startsWith(join(folder, '/'));

/** The branch that is being rebased in a working tree, or `detached HEAD`. */
export const rebasedIn = (gitFolder: string) =>
  firstLine(join(gitFolder, 'rebase-merge/head-name')) ?? firstLine(join(gitFolder, 'rebase-apply/head-name'));

export const branchIn = (gitFolder: string) =>
  /^ref: refs\/heads\/(.+)/.exec(firstLine(join(gitFolder, 'HEAD')) ?? '')?.[1];

/** The main checkout, or for a bare repository that itself. */
export const repositoryOf = ({ commonFolder }: Checkout) =>
  basename(commonFolder) === '.git' ? dirname(commonFolder) : commonFolder;
