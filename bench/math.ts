// Typesetting against the plain method: one cold pdflatex and one pdftocairo for each formula.
// The two take turns, so that a busy machine slows both.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { findFormulas } from '../src/markdown/find.ts';
import { Media } from '../src/media/media.ts';
import { Flush } from '../src/terminal/flush.ts';
import { corpusPath, findProgram } from '../test/support/needs.ts';
import { makeScratch } from '../test/support/scratch.ts';
import { CODEXY } from './support/home.ts';
import { median, timed } from './support/measure.ts';

const BASELINE = corpusPath('..', 'tools', 'tex-baseline.sh');
const ROUNDS = 5;
const BASELINES_PER_ROUND = 5;
const SINGLES = 21;

export async function run(say) {
  if (!existsSync(BASELINE)) return say('skipped: the corpus and its baseline are not beside the checkout');
  if (!findProgram('pdflatex') || !findProgram('pdftocairo')) return say('skipped: pdflatex or pdftocairo is missing');
  const folder = corpusPath('math', 'answers');
  const answers = readdirSync(folder).sort().slice(0, 8);
  const text = answers.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n\n');
  const distinct = [...new Map(findFormulas(text).map((formula) => [formula.tex, formula])).values()];
  // The plain method cannot take a tag.
  const plain = distinct.filter(({ tex }) => !tex.includes('\\tag'));
  const sample = (count) => Array.from({ length: count }, (_, at) => plain[Math.floor((at * plain.length) / count)]);
  const scratch = makeScratch();
  try {
    await wholeDocument(say, scratch.path, text, distinct.length, sample(ROUNDS * BASELINES_PER_ROUND));
    await oneFormula(say, scratch.path, sample(SINGLES));
  } finally {
    scratch.remove();
  }
}

async function wholeDocument(say, folder, text, count, samples) {
  const [file, home] = [join(folder, 'answers.md'), join(folder, 'render')];
  writeFileSync(file, text);
  const env = { CODEXY_HOME: home, CODEXY_IMAGES: 'iterm2', CODEXY_RICH_MEDIA: undefined };
  const renderWithout = (cache) => {
    rmSync(join(home, cache), { recursive: true, force: true });
    return timed(async () => {
      const { stdout } = await execa(process.execPath, [CODEXY, 'render', file], { env });
      if (stdout.split('\x1b]1337;File=').length < count) throw new Error('Some formulas were not drawn.');
    });
  };
  const times = { baseline: [], first: [], empty: [], full: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const formula of samples.splice(0, BASELINES_PER_ROUND)) times.baseline.push(await baseline(formula, folder));
    times.first.push(await renderWithout('cache'));
    times.empty.push(await renderWithout('cache/formulas'));
    times.full.push(await renderWithout('nothing'));
  }
  const plain = median(times.baseline);
  const line = (label, list) =>
    `  ${label}: ${ms(median(list))}, ${((plain * count) / median(list)).toFixed(0)} times the baseline`;
  say(`codexy render, ${count} distinct formulas, start-up included; baseline ${ms(plain)} a formula`);
  say(`${line('empty formula cache', times.empty)} (target 40)`);
  say(line('first run ever, which also builds the format', times.first));
  say(line('full cache', times.full));
}

async function oneFormula(say, folder, formulas) {
  const flush = new Flush('colour');
  const cell = { width: 16, height: 34, foreground: [220, 220, 220] } as const;
  const media = new Media({ cell, markers: flush.markers, env: { ...process.env, CODEXY_HOME: join(folder, 'chat') } });
  const times = { baseline: [], ours: [] };
  try {
    await media.outcome({ tex: '\\text{warm}', display: false });
    for (const formula of formulas) {
      // A model takes at least this long to write the next formula.
      await sleep(300);
      times.baseline.push(await baseline(formula, folder));
      times.ours.push(await timed(() => flushed(media, flush, formula)));
    }
  } finally {
    await media.close();
  }
  const [plain, ours] = [median(times.baseline), median(times.ours)];
  say(`one new formula in an open chat, from the ask to the flushed bytes; baseline ${ms(plain)}`);
  say(`  ${ms(ours)}, ${(plain / ours).toFixed(1)} times the baseline (target 3)`);
}

async function flushed(media, flush, formula) {
  media.formula(formula, 100);
  await media.idle();
  const drawing = media.formula(formula, 100);
  if (typeof drawing === 'string') throw new Error(`${formula.tex} was not drawn.`);
  return drawing.rows.map((row) => flush.encode(row));
}

function baseline({ tex }, folder) {
  return timed(() => execa('sh', [BASELINE, tex, join(folder, 'baseline.png')]));
}

const ms = (time) => `${time.toFixed(0)} ms`;
