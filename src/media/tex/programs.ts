import { join } from 'node:path';
import { isProgram } from '../../base/files.ts';
import { type Env, pathFolders } from '../../base/paths.ts';
import { system } from '../../base/system/current.ts';

type Name = 'pdflatex' | 'pdftocairo';

export function findProgram(name: Name, env: Env): string | undefined {
  return [...pathFolders(env), ...system.programFolders].map((folder) => join(folder, name)).find(isProgram);
}

export function needProgram(name: Name, env: Env): string {
  const path = findProgram(name, env);
  if (path) return path;
  throw new Error(`${name} was not found. Install ${name === 'pdflatex' ? 'TeX Live or MacTeX' : 'Poppler'}.`);
}

export const hasTex = (env: Env) => Boolean(findProgram('pdflatex', env) && findProgram('pdftocairo', env));
