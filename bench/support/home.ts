import { packageFile } from '../../src/base/paths.ts';
import { embeddedEngine } from '../../src/codex/executable.ts';
import { makeScriptedHome } from '../../src/setup/scripted-home.ts';
import { makeScratch } from '../../test/support/scratch.ts';

export const CODEXY = packageFile('bin', 'codexy.js');

/** A Codex home in a new scratch folder, and the whole environment of a program that runs in it. */
export function makeHome(model, config = {}) {
  const scratch = makeScratch();
  const { home, project, env } = makeScriptedHome(scratch.path, model.url, config);
  const base = { PATH: process.env.PATH, HOME: scratch.path, LANG: 'C.UTF-8', CODEX_BIN: embeddedEngine() };
  return { scratch, home, project, env: { ...base, ...env } };
}
