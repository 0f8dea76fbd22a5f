import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../src/base/errors.ts';

/** A new empty folder. It is not under the system's temporary folder, where Codex refuses to make its helper links. */
export function makeScratch() {
  const parent = join(homedir(), '.cache');
  mkdirSync(parent, { recursive: true });
  const path = realpathSync(mkdtempSync(join(parent, 'codexy-test-')));
  const remove = () => rmSync(path, { recursive: true, force: true });
  // Node's own retries do not look into a folder again, so they never get past a file that came late.
  return {
    path,
    remove() {
      attempt(remove);
      attempt(remove);
      remove();
    },
  };
}
