import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isProgram } from '../base/files.ts';

export const HOST_NAME = 'codex-code-mode-host';

/** The program that runs a model's tool calls. The engine looks for it beside its own file, after following links. */
export function hostOf(executable: string): string | undefined {
  if (!isProgram(executable)) return undefined;
  const host = join(dirname(realpathSync(executable)), HOST_NAME);
  return isProgram(host) ? host : undefined;
}
