import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { needTex } from '../../support/needs.ts';
import { inline, openMathJax, openMedia, scratchFolder } from '../open-media.ts';

/** Over a million terms, from few expansions. */
const HUGE = `\\def\\b{${'{x^y}'.repeat(1500)}}${'\\b'.repeat(900)}`;

test('a formula cannot reach a file or a command', async () => {
  const folder = scratchFolder();
  const [script, picture, made] = ['script.cjs', 'picture.png', 'made'].map((name) => join(folder, name));
  writeFileSync(script, `require('node:fs').writeFileSync(${JSON.stringify(made)}, '')`);
  await sharp({ create: { width: 9, height: 9, channels: 3, background: 'red' } }).toFile(picture);
  const typeset = openMathJax();
  const refused = [
    `\\input{${script}}`,
    `\\includegraphics{${picture}}`,
    `\\immediate\\write18{touch ${made}}`,
    `\\openout1=${made}`,
    `\\unicode[${picture}]{x41}`,
    `\\mmlToken{mi}[href="${picture}"]{x}`,
    `\\mmlToken{mglyph}[src="${picture}",width="1em",height="1em"]{}`,
  ];
  const answers = await typeset(...refused);
  expect(refused.filter((_, at) => !answers[at].reason)).toEqual([]);
  const [plain, ...disarmed] = await typeset(
    'x',
    `\\require{${script}}x`,
    `\\href{${picture}}{x}`,
    `\\style{fill:url(${picture})}{x}`,
    '\\class{a}{x}',
    `\\mmlToken{mi}[style="filter:url(${picture})"]{x}`,
    `\\color{url(${picture})}x`,
    `\\color{red"/><image href="${picture}"/><g a="}x`,
  );
  for (const answer of disarmed) expect(answer).toEqual(plain);
  expect(readdirSync(folder).sort()).toEqual(['picture.png', 'script.cjs']);
});

test('a formula cannot change a later one', async () => {
  const typeset = openMathJax();
  const probes = String.raw`\alpha\sin x\div\R ¦ \color{red}x ¦ \ref{a} ¦ a:=b ¦ \mine ¦ \begin{mine}x\end{mine}
    ¦ \begin{array}{Y}x\end{array}`.split('¦');
  const before = await typeset(...probes);
  const definitions = String.raw`\def\alpha{y} ¦ \gdef\mine{y} ¦ \let\sin\cos ¦ \newcommand{\mine}{y}
    ¦ \renewcommand{\R}{y} ¦ \DeclareMathOperator{\mine}{y} ¦ \newenvironment{mine}{}{} ¦ \definecolor{red}{rgb}{0,1,0}
    ¦ \tag{7}\label{a} ¦ \require{physics}\dv{x} ¦ \mathtoolsset{centercolon=true} ¦ \newcolumntype{Y}{c}
    ¦ \DeclarePairedDelimiter{\mine}{(}{)} ¦ \Newextarrow{\mine}{5,5}{0x21A0}`.split('¦');
  for (const definition of definitions) {
    const [own, ...after] = await typeset(`${definition} x`, ...probes);
    expect(own.reason, definition).toBeUndefined();
    expect(after, definition).toEqual(before);
  }
});

test('nor can it when both engines are at work', async (context) => {
  needTex(context);
  const batch = ['\\gdef\\alpha{y}x', '\\bf x', '\\alpha z', '\\cancel{\\alpha z}'].map(inline);
  const [one, other] = [openMedia(scratchFolder()), openMedia(scratchFolder())];
  const together = (await Promise.all(batch.map((formula) => one.draw(formula)))).slice(2);
  const alone = await Promise.all(batch.slice(2).map((formula) => other.draw(formula)));
  expect(together.map(({ stripes }) => stripes)).toEqual(alone.map(({ stripes }) => stripes));
});

test.for([
  ['a loop', '\\def\\a{\\a}\\a', undefined, 'maximum macro'],
  ['the time cap', HUGE, { wallMs: 2000, heapMegabytes: 2048 }, 'took too long'],
  ['the memory cap', HUGE, { wallMs: 60_000, heapMegabytes: 64 }, 'out of memory'],
])('%s spoils only one formula', async ([, tex, caps, reason]) => {
  const [first, stuck, last] = await openMathJax({ caps })('a', tex, 'a');
  expect(stuck.reason).toContain(reason);
  expect(first.stripes).toHaveLength(1);
  expect(last).toEqual(first);
});
