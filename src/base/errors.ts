/** An expected failure. `message` names the cause and then the remedy; `code` is stable, for scripts. */
export class CodexyError extends Error {
  readonly code: string;
  /** The cause alone, for a front that has a remedy of its own. */
  readonly problem: string;

  constructor(code: string, problem: string, remedy: string, options?: ErrorOptions) {
    super(`${problem} ${remedy}`, options);
    this.name = 'CodexyError';
    this.code = code;
    this.problem = problem;
  }
}

/** A system error is given in its words and with its path, without the errno and the call. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { syscall, path } = error as NodeJS.ErrnoException;
  const words = syscall && /^E[A-Z]+: ([^,]+),/.exec(error.message)?.[1];
  return words ? `${words}${path ? ` (${path})` : ''}` : error.message;
}

/** The `code` of a CodexyError or of a system error such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** For a read whose failure means only that there is nothing to read. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** An error as plain data, for a script, a state or another process. */
export interface Failure {
  readonly code: string;
  readonly message: string;
}

export function failureOf(error: unknown): Failure {
  return { code: codeOf(error) ?? 'internal', message: messageOf(error) };
}

/** What a schema found wrong with some outside data. */
export function describeIssues(issues: readonly { path: readonly PropertyKey[]; message: string }[]): string {
  return issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; ');
}
