import { access, constants, stat } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Env } from '../../base/paths.ts';

/** MacTeX, Homebrew and MacPorts, which a PATH often lacks until the next login. */
const MAC_FOLDERS = ['/Library/TeX/texbin', '/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin'];

/** Throws, with the remedy, when the program is missing. */
export async function findProgram(name: 'pdflatex' | 'pdftocairo', env: Env): Promise<string> {
  // A relative entry would run whatever the project that is open has put there.
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  for (const folder of [...folders, ...(process.platform === 'darwin' ? MAC_FOLDERS : [])]) {
    if (await isProgram(join(folder, name))) return join(folder, name);
  }
  throw new Error(`${name} was not found. Install ${name === 'pdflatex' ? 'TeX Live or MacTeX' : 'Poppler'}.`);
}

export function hasTex(env: Env): Promise<boolean> {
  return Promise.all([findProgram('pdflatex', env), findProgram('pdftocairo', env)]).then(
    () => true,
    () => false,
  );
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
