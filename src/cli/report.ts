import { CodexyError, codeOf, messageOf } from '../base/errors.ts';
import { safeText } from '../terminal/safe-text.ts';

export const EXIT = { failure: 1, usage: 2 } as const;

/** The one place where a failure becomes output and an exit code. */
export function reportFailure(error: unknown, json: boolean): void {
  const code = error instanceof CodexyError ? error.code : (codeOf(error) ?? 'internal');
  const message = messageOf(error);
  if (json) process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
  else process.stderr.write(`codexy: ${safeText((code === 'internal' && (error as Error).stack) || message)}\n`);
  process.exitCode = code === 'usage' ? EXIT.usage : EXIT.failure;
}
