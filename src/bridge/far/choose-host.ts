// The one place that decides which machine a command works on.
import { CodexyError, codeOf } from '../../base/errors.ts';
import type { Env } from '../../base/paths.ts';
import { loadSettings } from '../../base/settings.ts';
import type { Settings } from '../../base/settings-schema.ts';
import { installationOf, type Remote } from '../../codex/installation.ts';
import { openHost } from '../dispatch.ts';
import type { FarHost, Host } from '../host.ts';

export interface HostChoice {
  readonly host?: string;
  readonly codexHome?: string;
  readonly remote?: Remote;
  /** A person watches, so a link that breaks comes back by itself. */
  readonly reconnects?: boolean;
  /** The terminal is free for ssh to ask at. */
  readonly mayAsk?: boolean;
}

/** It is not connected yet. */
export async function farHost(settings: Settings, name: string, env: Env, reconnects?: boolean): Promise<FarHost> {
  const [{ targetOf }, { openFarHost }] = await Promise.all([import('./dial.ts'), import('./far-host.ts')]);
  return openFarHost(targetOf(settings, name), env, { reconnects });
}

/** The hosts in the settings. */
export const farHosts = (settings: Settings, env: Env, reconnects?: boolean) =>
  Promise.all(Object.keys(settings.hosts ?? {}).map((name) => farHost(settings, name, env, reconnects)));

export async function chooseHost(env: Env, { host: name, codexHome, remote, reconnects, mayAsk }: HostChoice) {
  const settings = await loadSettings(env);
  if (name === undefined) {
    const installation = { ...installationOf(env, settings, codexHome), remote };
    return { host: openHost(installation), settings, installation, close() {} };
  }
  if (codexHome !== undefined || remote) {
    const problem = `--host and ${remote ? '--remote' : '--codex-home'} both say where the threads are.`;
    throw new CodexyError('usage', problem, "Give one of them. A host's home is set in its own settings.");
  }
  const host = await farHost(settings, name, env, reconnects);
  // ssh is in a group of its own, so it does not hear the key.
  const interrupt = () => {
    host.close();
    process.kill(process.pid, 'SIGINT');
  };
  if (mayAsk) process.once('SIGINT', interrupt);
  await host
    .connect()
    .catch((error) => (mayAsk && codeOf(error) === 'host_needs_prompt' ? host.connect(true) : Promise.reject(error)))
    .catch((error) => {
      host.close();
      throw error;
    })
    .finally(() => process.off('SIGINT', interrupt));
  return { host: host as Host, settings, installation: undefined, close: host.close };
}

export async function withHost<Result>(env: Env, choice: HostChoice, use: (host: Host) => Promise<Result>) {
  const { host, close } = await chooseHost(env, choice);
  return use(host).finally(close);
}
