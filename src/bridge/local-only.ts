import { CodexyError } from '../base/errors.ts';

/** Refuses a feature that reads this machine's files when the server is a remote one. */
export function needLocal({ isRemote }: { readonly isRemote: boolean }, feature: string): void {
  if (!isRemote) return;
  const problem = `${feature} works on this machine's files, so it is not available with --remote.`;
  throw new CodexyError('local_only', problem, "Run codexy on the server's machine for that.");
}
