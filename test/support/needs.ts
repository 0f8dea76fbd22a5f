// What a test needs from the machine. A test skips, with the reason, where it is missing; CI allows no missing program.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export function findProgram(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** Skips the running test unless every program is on PATH. With CODEXY_TEST_NO_SKIP set, it fails instead. */
export function needPrograms(context, ...names) {
  const missing = names.filter((name) => !findProgram(name));
  if (missing.length === 0) return;
  const reason = `${missing.join(' and ')} not found on PATH`;
  if (process.env.CODEXY_TEST_NO_SKIP) throw new Error(reason);
  context.skip(`${reason}; \`.ci/run\` installs what the tests need`);
}

export const needTex = (context) => needPrograms(context, 'pdflatex', 'pdftocairo');

/** A path in the public corpus, which is kept beside the checkout and never in it. */
export function corpusPath(...parts) {
  return join(process.env.CODEXY_CORPUS ?? fileURLToPath(new URL('../../../shared/data', import.meta.url)), ...parts);
}

export function needCorpus(context) {
  if (!existsSync(corpusPath())) context.skip('the public corpus is not beside the checkout; CODEXY_CORPUS names it');
}
