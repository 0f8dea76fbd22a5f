import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { codexyHome, userHome } from '../../base/paths.ts';
import type { Installation } from '../../codex/installation.ts';
import { realHome } from '../../codex/records-folder.ts';
import { findCheckout, isInside } from '../../workspace/checkout.ts';
import { Git } from '../../workspace/git.ts';
import { Shadow } from '../../workspace/shadow.ts';
import { takeSnapshot } from '../../workspace/snapshot.ts';
import { withLock } from '../lock.ts';
import { checkpointFolder } from './records.ts';

const DEFAULT_BYTES = 2 * 1024 ** 3;

export interface Place {
  readonly root: string;
  readonly store: string;
}

export const mostBytes = ({ settings }: Installation) => settings.checkpointBytes ?? DEFAULT_BYTES;

/** What is saved for a thread that works in `cwd`: its repository, unless that ignores it or holds dotfiles, or else that folder. */
export async function placeOf({ env }: Installation, cwd: string): Promise<Place> {
  const [checkout, root] = [findCheckout(cwd), realpathSync(cwd)];
  const isIgnored = () =>
    new Git(root, env).run(['check-ignore', '--quiet', '--no-index', root]).then(
      () => true,
      () => false,
    );
  if (checkout && !isInside(checkout.root, realHome(userHome(env))) && (checkout.root === root || !(await isIgnored())))
    return { root: checkout.root, store: shortHash(checkout.commonFolder) };
  // The store stays the same after `git init`.
  return { root, store: shortHash(join(root, '.git')) };
}

export const shadowOf = (installation: Installation, { store, root }: Place) =>
  new Shadow(checkpointFolder(installation, 'stores', store), root, installation.env);

/** One at a time changes a store, or a folder from it. The lock lies apart, so that the store can be deleted under it. */
export const withStore = <Result>(
  installation: Installation,
  place: Place,
  work: (shadow: Shadow) => Promise<Result>,
) =>
  withLock(
    checkpointFolder(installation, 'locks', place.store),
    { code: 'checkpoints', what: 'its checkpoints', keptIn: checkpointFolder(installation) },
    () => work(shadowOf(installation, place)),
  );

export function snapshot(installation: Installation, shadow: Shadow): Promise<string> {
  const { env, home } = installation;
  if (isInside(shadow.root, realHome(userHome(env))))
    throw new CodexyError(
      'folder_too_large',
      `${shadow.root} holds your whole home.`,
      "Work in a project's own folder.",
    );
  const excluded = [home, codexyHome(env)].map(realHome).filter((folder) => folder !== shadow.root);
  return takeSnapshot(shadow, { env, excluded, mostBytes: mostBytes(installation) });
}
