import { spawn } from 'node:child_process';
import type { Env } from './paths.ts';
import { system } from './system/current.ts';

/** Opens a web address in the user's browser, where there is one. */
export function openBrowser(url: string, env: Env, onFailure: () => void = () => {}): void {
  const program = system.browser(env);
  if (!program) return;
  spawn(program, [url], { env, stdio: 'ignore', detached: true }).on('error', onFailure).unref();
}
