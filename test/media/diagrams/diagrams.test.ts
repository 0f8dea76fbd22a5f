import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { diagramSvg } from '../../../src/media/diagrams/diagram-svg.ts';
import { Diagrams } from '../../../src/media/diagrams/diagrams.ts';
import { MarkerTable } from '../../../src/terminal/markers.ts';
import { makeScratch } from '../../support/scratch.ts';
import { pixelsOf, scratchFolder } from '../open-media.ts';
import { SAMPLES } from './samples.ts';

const DARK = { cell: { width: 10, height: 20, foreground: [230, 230, 230] }, background: [20, 20, 20] };
const LIGHT = { cell: { width: 10, height: 20, foreground: [0, 0, 0] }, background: [255, 255, 255] };
const mermaid = (source) => ({ language: 'mermaid', source });
const dot = (source) => ({ language: 'dot', source });
const chain = (length) => Array.from({ length }, (_, at) => `step${at}`);

function open(theme, home, caps) {
  const markers = new MarkerTable();
  const diagrams = new Diagrams({
    canvas: theme && { ...theme, markers },
    env: { HOME: home, CODEXY_HOME: home },
    caps,
  });
  const draw = async (diagram, columns = 80) => {
    await diagrams.outcome(diagram, columns);
    const shown = diagrams.diagram(diagram, columns);
    const stripes = shown.drawing?.rows.map((row) => markers.resolve(row)[0].stripe);
    markers.flushed();
    return { ...shown, stripes };
  };
  return { draw, close: () => diagrams.close() };
}

const home = makeScratch();
const [dark, light, plain] = [DARK, LIGHT, undefined].map((theme) => open(theme, home.path));
afterAll(async () => {
  await Promise.all([dark, light, plain].map(({ close }) => close()));
  home.remove();
});

async function count(shown, matches) {
  const { data } = await pixelsOf(shown);
  let found = 0;
  for (let at = 0; at < data.length; at += 4)
    if (data[at + 3] > 200 && matches(data[at], data[at + 1], data[at + 2])) found++;
  return found;
}
const pale = (...channels) => Math.min(...channels) > 170;
const deep = (...channels) => Math.max(...channels) < 70;

test.each(Object.entries(SAMPLES))('%s is drawn in whole cells within the width', async (_, diagram) => {
  const shown = await dark.draw(diagram);
  expect(shown.reason).toBeUndefined();
  expect(shown.drawing.columns).toBeLessThanOrEqual(80);
  expect(await sharp(shown.stripes[0].png).metadata()).toMatchObject({ width: shown.drawing.columns * 10, height: 20 });
  expect(await count(shown, pale)).toBeGreaterThan(20);
});

test("ink and paper are the terminal's, whatever the author chose", async () => {
  for (const diagram of [
    mermaid('%%{init: {"theme": "dark", "themeVariables": {"mainBkg": "#000"}}}%%\ngraph TD\nA[Some words]'),
    dot('digraph { "Some words" [style=filled, fillcolor=white] }'),
  ]) {
    const [onDark, onLight] = await Promise.all([dark.draw(diagram), light.draw(diagram)]);
    expect(await count(onDark, deep)).toBeGreaterThan(2 * (await count(onDark, pale)));
    expect(await count(onLight, pale)).toBeGreaterThan(2 * (await count(onLight, deep)));
  }
});

test('a diagram is sized by its text, and is not shrunk past reading', async () => {
  const tall = await dark.draw(mermaid(`graph TD\n${chain(12).join('-->')}`));
  expect(tall.stripes.length).toBeGreaterThan(40);
  const wide = await dark.draw(dot(`digraph { ${'wide'.repeat(80)} }`));
  expect(wide).toMatchObject({ stripes: undefined, reason: 'The diagram is too wide to read in 80 columns.' });
});

test('a graph that is too wide is turned', async () => {
  const across = mermaid(`graph LR\n${chain(12).join('-->')}`);
  const fan = mermaid(`flowchart TD\nroot --> ${chain(12).join(' & ')}`);
  for (const diagram of [across, fan, dot(`digraph { rankdir=LR; ${chain(30).join('->')} }`)]) {
    expect((await dark.draw(diagram)).stripes.length).toBeGreaterThan(20);
  }
  for (const diagram of [across, fan]) expect((await plain.draw(diagram)).text.join()).toContain('step11');
});

test('without images Mermaid is safe text that fits, and DOT is source', async () => {
  const { text } = await plain.draw(mermaid('graph LR\nA["one #27;[31m"] --> B[two]'));
  expect(text.join('\n')).toMatch(/│ one.*►│ two │/);
  expect(text.join('')).not.toContain('\x1b');
  expect((await plain.draw(SAMPLES.sequence, 8)).reason).toBe('The diagram is wider than 8 columns.');
  expect(await plain.draw(SAMPLES.dot)).toEqual({});
});

test.each([
  [mermaid('graph TD\nA[open -->'), /line 2/],
  [mermaid('nonsense'), /does not know this kind/],
  [mermaid(' '), /empty/],
  [dot('digraph { a -> }'), /Syntax error in line 1/],
  [mermaid(`graph TD\nA[${'é'.repeat(33_000)}]`), /64 KiB/],
])('a diagram that cannot be drawn says why (%#)', async (diagram, reason) => {
  expect(await dark.draw(diagram)).toEqual({ reason: expect.stringMatching(reason) });
});

test('no diagram reads a file or reaches the network', async () => {
  const file = join(scratchFolder(), 'green.png');
  await sharp({ create: { width: 60, height: 60, channels: 3, background: '#0f0' } }).toFile(file);
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  for (const target of [file, `file://${file}`, `http://127.0.0.1:${server.address().port}/green.png`]) {
    for (const diagram of [
      mermaid(`graph TD\nA@{ img: "${target}", w: 60, h: 60 } --> B["<img src='${target}'> b"]\nclick B "${target}"`),
      dot(`digraph { stylesheet="${target}"; a [image="${target}"]; b [URL="${target}"] }`),
    ]) {
      expect(await count(await light.draw(diagram), (red, green) => green > 200 && red < 60)).toBe(0);
      expect((await diagramSvg(diagram, 'light')).svg).not.toMatch(/href="[^#]|xml-stylesheet/);
    }
  }
  expect(requests).toBe(0);
});

test('a stored diagram needs no worker, unless the cells differ', async () => {
  const folder = scratchFolder();
  const first = open(DARK, folder);
  const { stripes } = await first.draw(SAMPLES.state);
  await first.close();
  const noWorker = { wallMs: 5000, heapMegabytes: 1 };
  expect((await open(DARK, folder, noWorker).draw(SAMPLES.state)).stripes).toEqual(stripes);
  const larger = { ...DARK, cell: { ...DARK.cell, width: 12 } };
  expect((await open(larger, folder, noWorker).draw(SAMPLES.state)).reason).toMatch(/did not start/);
});

test('a slow diagram is stopped, spoils no other, and leaves no process', async () => {
  const folder = scratchFolder();
  const { draw, close } = open(DARK, folder, { wallMs: 2000, heapMegabytes: 512 });
  const edges = Array.from({ length: 4000 }, (_, at) => `${at % 401}->${(at * at) % 397}`);
  const [slow, next] = await Promise.all([draw(dot(`digraph { ${edges.join(';')} }`)), draw(dot('digraph { a }'))]);
  expect(slow.reason).toBe('The layout took too long.');
  expect(next.drawing).toBeDefined();
  await close();
  expect((await execa('ps', ['axeww'])).stdout).not.toContain(`CODEXY_HOME=${folder}`);
});

test('the SVG for a page has a size, or gives a reason', async () => {
  const { svg, width } = await diagramSvg(SAMPLES.flowchart, 'dark');
  expect(svg).toContain('Cached?');
  expect((await sharp(Buffer.from(svg)).metadata()).width).toBe(Math.round(width));
  expect(await diagramSvg(mermaid('nonsense'), 'dark')).toEqual({ reason: expect.stringMatching(/kind/) });
});
