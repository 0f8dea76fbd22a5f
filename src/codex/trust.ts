import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isFolder } from '../base/files.ts';
import { peekConfig } from './config-file.ts';
import type { RpcClient } from './rpc/client.ts';

type Config = { readonly projects?: Record<string, { readonly trust_level?: string } | undefined> | null };

/** The folder to ask about: the repository's root, or `cwd` outside one. Nothing when either has its answer. */
export async function undecidedFolder(client: RpcClient, home: string, cwd: string): Promise<string | undefined> {
  const real = realpathSync(cwd);
  const root = trustRoot(real) ?? real;
  const folders = [cwd, real, root, trustRoot(cwd) ?? cwd];
  const decides = ({ projects }: Config) => folders.some((folder) => projects?.[folder]?.trust_level);
  // The user's own file nearly always has the answer, which spares the start a round trip.
  if (decides(peekConfig(home))) return undefined;
  return decides((await client.call('config/read', {})).config as Config) ? undefined : root;
}

export async function storeTrust(client: RpcClient, folder: string, isTrusted: boolean): Promise<void> {
  // A key path would split at the dots in the folder's name.
  const value = { [folder]: { trust_level: isTrusted ? 'trusted' : 'untrusted' } };
  await client.call('config/batchWrite', { edits: [{ keyPath: 'projects', value, mergeStrategy: 'upsert' }] });
}

/**
 * A linked worktree shares the trust of its main repository. Unlike `findCheckout`, this keeps a path as it was written,
 * since the config is keyed by it, and finds no root for a submodule.
 */
function trustRoot(folder: string): string | undefined {
  const git = join(folder, '.git');
  if (!existsSync(git)) return folder === dirname(folder) ? undefined : trustRoot(dirname(folder));
  if (isFolder(git)) return folder;
  const worktrees = dirname(resolve(folder, readFileSync(git, 'utf8').replace('gitdir:', '').trim()));
  return basename(worktrees) === 'worktrees' ? dirname(dirname(worktrees)) : undefined;
}
