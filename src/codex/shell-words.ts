import { join, split } from 'shlex';
import { attempt } from '../base/errors.ts';

/** The script inside `bash -lc '…'`, which is what the model wrote. Any other command is given back whole. */
export function scriptOf(command: string | readonly string[]): string {
  const words = typeof command === 'string' ? (attempt(() => split(command)) ?? []) : command;
  const [shell = '', flag = '', script] = words;
  const isWrapped = words.length === 3 && /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin\/)?(ba|z|da)?sh$/.test(shell);
  if (isWrapped && /^-l?c$/.test(flag) && script !== undefined) return script;
  return typeof command === 'string' ? command : join([...command]);
}
