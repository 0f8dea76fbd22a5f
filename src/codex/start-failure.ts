import { CodexyError } from '../base/errors.ts';

/** `reason` is the server's last words, in which a database's fault stands at the end of a long chain of causes. */
export function startFailure(reason: string, options?: ErrorOptions): CodexyError {
  const locked = /DB at (.+?\.sqlite): .*database is locked/s.exec(reason)?.[1];
  const [cause, remedy] = locked
    ? [`${locked} is locked`, 'Close the program that holds it, and try again.']
    : [reason.replace(/\.$/, '') || 'it gave no reason', 'Correct that and try again.'];
  return new CodexyError('engine_failed', `The Codex server did not start: ${cause}.`, remedy, options);
}
