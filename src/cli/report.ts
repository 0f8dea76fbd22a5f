import { codeOf, messageOf } from '../base/errors.ts';
import { safeText } from '../terminal/safe-text.ts';

export const EXIT = { failure: 1, usage: 2, interrupted: 130 } as const;

/** A failure as scripts and agents get it. */
export const describeFailure = (error: unknown) => ({ code: codeOf(error) ?? 'internal', message: messageOf(error) });

/** The one place where a failure becomes output and an exit code. */
export function reportFailure(error: unknown, json: boolean, exitCode: number = EXIT.failure): void {
  const { code, message } = describeFailure(error);
  if (json) process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
  else process.stderr.write(`codexy: ${safeText((code === 'internal' && (error as Error).stack) || message)}\n`);
  process.exitCode = code === 'usage' ? EXIT.usage : exitCode;
}
