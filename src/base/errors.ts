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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a CodexyError or of a system error such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
