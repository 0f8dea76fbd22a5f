import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { RunStore } from './run-store.ts';

/** Saves a refused message, and says where in the error. It may have come down a pipe, and then there is no other copy. */
export function withMessageKept(installation: Installation, message: string, error: unknown, fate = ''): unknown {
  if (!(error instanceof CodexyError)) return error;
  let kept: string;
  try {
    kept = `The message is kept in ${keep(installation, message)}`;
  } catch {
    kept = `The message could not be saved, so here it is:\n${message}`;
  }
  error.message = `${error.message}\n${`${fate} ${kept}`.trim()}`;
  return error;
}

function keep(installation: Installation, message: string): string {
  try {
    return new RunStore(installation).keepUnsent(message);
  } catch {
    // The home's own fault may be why the message was refused.
    const path = join(mkdtempSync(join(installation.env.TMPDIR || tmpdir(), 'codexy-unsent-')), 'message.txt');
    writeFileSync(path, message, { mode: 0o600 });
    return path;
  }
}
