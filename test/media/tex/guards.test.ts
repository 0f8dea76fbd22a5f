import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { rewrite } from '../../../src/math/rewrite.ts';
import { objectionTo } from '../../../src/media/tex/allowlist.ts';
import { RunSupply } from '../../../src/media/tex/run-supply.ts';
import { TexEngine } from '../../../src/media/tex/tex-engine.ts';
import { needTex } from '../../support/needs.ts';
import { makeScratch } from '../../support/scratch.ts';
import { CELL } from '../open-media.ts';

const scratch = makeScratch();
afterAll(scratch.remove);
const options = { cell: CELL, env: { PATH: process.env.PATH }, cacheFolder: scratch.path };
const CAPS = { cpuSeconds: 1, wallMs: 60_000, fileBytes: 1 << 20 };

// Names inside the work folder, where TeX's own settings would allow all of this.
const FILE_ACCESS = [
  '\\input{note}',
  '^^5cinput note ',
  '\\csname @@input\\endcsname note ',
  '\\csname tex_input:D\\endcsname note ',
  '\\pdfprimitive\\input note ',
  '\\begin{input}{note}\\end{input}',
  '\\openin1=note ',
  '\\pdffiledump length 1{note.tex}',
  '\\pdffilesize{note.tex}',
  '\\immediate\\pdfobj stream file{note.tex}',
  '\\immediate\\openout1=made ',
  '\\immediate\\write18{touch made.tex}',
];

/** Gives TeX a formula without the allowlist. */
async function unguarded(tex, caps) {
  const supply = new RunSupply({ ...options, caps });
  onTestFinished(() => supply.close());
  const run = await supply.take();
  writeFileSync(join(run.folder, 'note.tex'), '\\gdef\\wasread{}');
  const failure = await run.measure([{ tex, display: false, index: 0 }]).then(
    () => undefined,
    (error) => error.message,
  );
  const wrote = existsSync(join(run.folder, 'made.tex'));
  await supply.close();
  return { failure, wrote };
}

test.each([...FILE_ACCESS, '\\gdef\\alpha{x}', '\\def\\a{\\a}\\a', '}\\hbox{', '\\text{^^5cinput}\\catcode'])(
  'the allowlist refuses %s',
  (tex) => {
    expect(objectionTo(rewrite(tex))).toBeTypeOf('string');
  },
);

test('without the allowlist, TeX still has no way to a file or a shell', async (context) => {
  needTex(context);
  expect((await unguarded('x')).failure).toBeUndefined();
  for (const tex of FILE_ACCESS) {
    // An undefined name in \csname does nothing, so reading is detected by what the file defines.
    const { failure, wrote } = await unguarded(`${tex}\\ifdefined\\wasread\\errmessage{was read}\\fi`);
    expect(failure ?? '', tex).not.toContain('was read');
    if (!tex.includes('csname')) expect(failure, tex).toBeTypeOf('string');
    expect(wrote, tex).toBe(false);
  }
});

test.for([
  ['CPU', '\\def\\a{\\a}\\a', CAPS, 'ran out of CPU time'],
  ['output', '\\def\\a{\\message{xxxxxxxx}\\a}\\a', { ...CAPS, cpuSeconds: 30 }, 'wrote too much'],
  ['file', '\\batchmode\\def\\a{\\message{xxxxxxxx}\\a}\\a', { ...CAPS, cpuSeconds: 30 }, 'wrote too much'],
  ['wall-clock', '\\def\\a{\\a}\\a', { ...CAPS, cpuSeconds: 30, wallMs: 200 }, 'took too long'],
])('the %s cap ends a run', async ([, tex, caps, reason], context) => {
  needTex(context);
  expect((await unguarded(tex, caps)).failure).toBe(`pdflatex ${reason}.`);
});

test('an allowed formula that takes for ever spoils only itself', async (context) => {
  needTex(context);
  const engine = new TexEngine({ ...options, caps: CAPS });
  onTestFinished(() => engine.close());
  // Each level is set in four styles.
  const slow = `${'\\text{$'.repeat(20)}x${'$}'.repeat(20)}`;
  const answers = await engine.typeset(['a', slow, 'b'].map((tex) => ({ tex, display: false, maxColumns: 80 })));
  expect(answers.map((answer) => 'stripes' in answer)).toEqual([true, false, true]);
});
