import { CodexyError, messageOf } from '../../base/errors.ts';

/** A warning is something that codexy works without. A check is skipped when what it needs is missing or off. */
export interface Finding {
  readonly status: 'ok' | 'warn' | 'fail' | 'skip';
  readonly detail: string;
  readonly remedy: string | null;
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail, remedy: null });
export const warn = (detail: string, remedy: string): Finding => ({ status: 'warn', detail, remedy });
export const fail = (detail: string, remedy: string): Finding => ({ status: 'fail', detail, remedy });
export const skip = (detail: string, remedy: string): Finding => ({ status: 'skip', detail, remedy });

export function failureOf(error: unknown): Finding {
  return error instanceof CodexyError
    ? fail(error.problem, error.message.slice(error.problem.length + 1))
    : fail(messageOf(error), 'Correct that and run `codexy doctor` again.');
}
