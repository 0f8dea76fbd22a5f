import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** A new empty folder. It is not under the system's temporary folder, where Codex refuses to make its helper links. */
export function makeScratch() {
  const parent = join(homedir(), '.cache');
  mkdirSync(parent, { recursive: true });
  const path = realpathSync(mkdtempSync(join(parent, 'codexy-test-')));
  return { path, remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 10 }) };
}
