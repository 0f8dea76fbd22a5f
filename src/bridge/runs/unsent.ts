import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { RunStore } from './run-store.ts';

/** Saves a refused message, and says where in the error. It may have come down a pipe, and then there is no other copy. */
export function withMessageKept(installation: Installation, message: string, error: unknown, fate = ''): unknown {
  if (!(error instanceof CodexyError)) return error;
  let kept = '';
  try {
    kept = `The message is kept in ${new RunStore(installation).keepUnsent(message)}`;
  } catch {
    // The refusal matters more than the failure to save.
  }
  error.message = `${error.message}\n${`${fate} ${kept}`.trim()}`.trimEnd();
  return error;
}
