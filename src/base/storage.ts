import { CodexyError, codeOf, messageOf } from './errors.ts';

const FREE_SPACE = 'Free some space there, or set CODEXY_HOME.';
const MAKE_WRITABLE = 'Make that folder writable, or set CODEXY_HOME.';
const CLEAR_WAY = 'Move away the file that stands in place of a folder, or set CODEXY_HOME.';

const REMEDIES: Record<string, string> = {
  ENOSPC: FREE_SPACE,
  EDQUOT: FREE_SPACE,
  EROFS: MAKE_WRITABLE,
  EACCES: MAKE_WRITABLE,
  EPERM: MAKE_WRITABLE,
  EEXIST: CLEAR_WAY,
  ENOTDIR: CLEAR_WAY,
};

/** Whether the system refused a change in `folder`. The failure of a write to an open file names no path. */
export function isRefusedIn(folder: string, error: unknown): boolean {
  return (codeOf(error) ?? '') in REMEDIES && ((error as NodeJS.ErrnoException).path ?? folder).startsWith(folder);
}

/** The system's path is that of a temporary file, unless something is in the way. */
export function reasonOf(cause: unknown): string {
  return REMEDIES[codeOf(cause) ?? ''] === CLEAR_WAY ? messageOf(cause) : messageOf(cause).replace(/ \(\/.*\)$/s, '');
}

/** The error for a folder of codexy's home that takes no change. */
export function cannotKeep(code: string, what: string, folder: string, cause: unknown): CodexyError {
  const remedy = REMEDIES[codeOf(cause) ?? ''] ?? MAKE_WRITABLE;
  const problem = `codexy cannot keep ${what} in ${folder}: ${reasonOf(cause)}.`;
  return new CodexyError(code, problem, remedy, { cause });
}
