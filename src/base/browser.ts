import { spawn } from 'node:child_process';
import type { Env } from './paths.ts';

/** Opens a web address in the user's browser, where there is one. */
export function openBrowser(url: string, env: Env, onFailure: () => void = () => {}): void {
  const isMac = process.platform === 'darwin';
  // With no display, xdg-open would start a text browser that nobody sees.
  if (!isMac && !env.DISPLAY && !env.WAYLAND_DISPLAY && !env.BROWSER) return;
  spawn(isMac ? 'open' : 'xdg-open', [url], { env, stdio: 'ignore', detached: true })
    .on('error', onFailure)
    .unref();
}
