import { delimiter, isAbsolute, join } from 'node:path';
import { isProgram } from '../../base/files.ts';
import type { Env } from '../../base/paths.ts';

type Name = 'pdflatex' | 'pdftocairo';

/** MacTeX, Homebrew and MacPorts, which a PATH often lacks until the next login. */
const MAC_FOLDERS = ['/Library/TeX/texbin', '/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin'];

export function findProgram(name: Name, env: Env): string | undefined {
  // A relative entry would run whatever the project that is open has put there.
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  if (process.platform === 'darwin') folders.push(...MAC_FOLDERS);
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

export function needProgram(name: Name, env: Env): string {
  const path = findProgram(name, env);
  if (path) return path;
  throw new Error(`${name} was not found. Install ${name === 'pdflatex' ? 'TeX Live or MacTeX' : 'Poppler'}.`);
}

export const hasTex = (env: Env) => Boolean(findProgram('pdflatex', env) && findProgram('pdftocairo', env));
