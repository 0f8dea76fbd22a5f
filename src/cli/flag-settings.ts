import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { CodexyError } from '../base/errors.ts';
import { type Env, resolvePath } from '../base/paths.ts';
import type { Host } from '../bridge/host.ts';
import type { Installation, Remote } from '../codex/installation.ts';
import type { ThreadSettings } from '../codex/rpc/thread-settings.ts';
import type { PageFlags } from './chat-flags.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const usage = (problem: string, remedy: string) => new CodexyError('usage', problem, remedy);

export function remoteOf({ remote: address, remoteAuthTokenEnv: variable }: PageFlags, env: Env): Remote | undefined {
  if (address === undefined) {
    if (variable !== undefined) throw usage('--remote-auth-token-env has no server.', 'Add --remote.');
    return undefined;
  }
  const url = /^wss?:\/\//.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (!url && !address.startsWith('unix://'))
    throw usage(`--remote cannot use "${address}".`, 'Give ws://HOST:PORT, wss://HOST:PORT, unix:// or unix://PATH.');
  if (variable === undefined) return { address };
  if (url?.protocol !== 'wss:' && !LOOPBACK.test(url?.hostname ?? ''))
    throw usage('A token is sent only over wss://, or over ws:// to this machine.', 'Use wss://, or an ssh tunnel.');
  const token = env[variable]?.trim();
  if (!token) throw usage('The variable that --remote-auth-token-env names is not set.', 'Put the token in it.');
  return { address, token };
}

/** The absolute path of a folder that a person named. A remote server resolves its own, and has a default for ''. */
export async function folderOf(host: Host, path?: string): Promise<string> {
  if (host.missing.findFolder) return path ?? '';
  const from = host.far?.folder;
  return from && !path ? from : host.call('findFolder', { path: path ?? '.', from });
}

export async function settingsOf(flags: PageFlags, host: Host, installation: Installation): Promise<ThreadSettings> {
  const { profile, config, enable, disable, search, dangerouslyBypassApprovalsAndSandbox: bypass } = flags;
  if (installation.remote && flags.addDir && ![flags.cd ?? '', ...flags.addDir].every(isAbsolute))
    throw usage("With --remote, --add-dir needs the server's own paths.", 'Give it and -C absolute ones.');
  const hasConfig = [profile, config, enable, disable, search].some((flag) => flag !== undefined);
  return {
    cwd: flags.cd && (await folderOf(host, flags.cd)),
    model: flags.model,
    sandbox: bypass ? 'danger-full-access' : flags.sandbox,
    approvalPolicy: bypass ? 'never' : flags.askForApproval,
    addDirs: flags.addDir && (await Promise.all(flags.addDir.map((folder) => folderOf(host, folder)))),
    config: hasConfig ? await (await import('./flag-config.ts')).configOf(flags, installation) : undefined,
  };
}

/** As in Codex, one -i may list several files with commas between them. */
export function imagesOf({ image }: PageFlags, host: Host, env: Env): string[] | undefined {
  const { findFile: noFiles } = host.missing;
  if (image && noFiles) throw new CodexyError('local_only', noFiles, 'Leave --image out.');
  const resolve = (path: string) => resolvePath(path, env);
  const isFile = (path: string) => statSync(resolve(path), { throwIfNoEntry: false })?.isFile();
  const paths = image?.flatMap((value) => (isFile(value) ? [value] : value.split(',')));
  const missing = paths?.find((path) => !isFile(path));
  if (missing !== undefined) throw usage(`--image: ${resolve(missing)} is not a file.`, 'Check the path.');
  return paths?.map(resolve);
}
