import { failureOf } from '../base/errors.ts';
import { safeText } from '../terminal/safe-text.ts';

export const EXIT = { failure: 1, usage: 2, interrupted: 130 } as const;

/** The one place where a failure becomes output and an exit code. */
export function reportFailure(error: unknown, json: boolean, exitCode: number = EXIT.failure): void {
  const { code, message } = failureOf(error);
  const text = safeText((code === 'internal' && (error as Error).stack) || message);
  if (json) process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
  else process.stderr.write(`${/^codexy[ :]/.test(text) ? '' : 'codexy: '}${text}\n`);
  process.exitCode = code === 'usage' ? EXIT.usage : exitCode;
}
