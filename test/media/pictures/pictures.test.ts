import { execFileSync } from 'node:child_process';
import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { renderMarkdown } from '../../../src/markdown/render.ts';
import { MarkdownStream } from '../../../src/markdown/stream.ts';
import { Pictures } from '../../../src/media/pictures/pictures.ts';
import { MARKER_RUN, MarkerTable } from '../../../src/terminal/markers.ts';
import { unstyled } from '../../../src/terminal/style.ts';
import { textWidth } from '../../../src/terminal/width.ts';
import { needPrograms } from '../../support/needs.ts';
import { BLUE, GREEN, pure, quadrants, RED, sidewaysJpeg, solid, twoPagePdf, YELLOW } from '../../support/pictures.ts';
import { CELL, pixelsOf, scratchFolder } from '../open-media.ts';

const svg = (width, height, body = '') =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`;

function open({ text = false, cell = CELL, prepare = undefined, ...limits } = {}) {
  const folder = scratchFolder();
  const markers = new MarkerTable();
  const pictures = new Pictures({
    canvas: text ? undefined : { cell, markers, prepare },
    env: { HOME: folder, PATH: process.env.PATH },
    ...limits,
  });
  const progress = () => new Promise((done) => pictures.progress.subscribe(done));
  const drawings = { formula: () => 'text', picture: (picture, place) => pictures.picture(picture, place) };
  async function show(source, more) {
    const place = { maxColumns: 80, folder, since: performance.now(), ...more };
    while (pictures.picture({ source }, place) === 'pending') await progress();
    const shown = pictures.picture({ source }, place);
    const stripes = shown.drawing?.rows.map((row) => markers.resolve(row)[0].stripe);
    const pixels = stripes && (await pixelsOf({ stripes }));
    const at = (x, y) => [...pixels.data.subarray((y * pixels.width + x) * 4).subarray(0, 4)];
    return { ...shown, cells: [shown.drawing?.columns, stripes?.length], at };
  }
  async function streamed(source, width, chunk) {
    const stream = new MarkdownStream({ width, drawings, folder, since: 0 });
    const rows = [];
    for (let at = 0; !stream.done; at += chunk) {
      if (at < source.length) stream.push(source.slice(at, at + chunk));
      else stream.end();
      rows.push(...stream.settle());
      if (stream.waiting) await progress();
    }
    return rows;
  }
  const save = (name, bytes) => writeFileSync(join(folder, name), bytes);
  return { folder, pictures, drawings, show, streamed, save };
}

test('each format is drawn upright, in proportion and no larger than it is', async () => {
  const { show, save } = open();
  const squares = ['red', 'lime', 'blue', 'yellow'].map(
    (fill, n) => `<rect x="${(n % 2) * 32}" y="${(n >> 1) * 24}" width="32" height="24" fill="${fill}"/>`,
  );
  for (const format of ['png', 'webp', 'gif']) save(format, await quadrants(64, 48).toFormat(format).toBuffer());
  save('jpeg', await sidewaysJpeg(64, 48));
  save('svg', `\ufeff<?xml version="1.0"?>\r\n${svg(64, 48, squares.join(''))}`);
  for (const name of ['png', 'webp', 'gif', 'jpeg', 'svg']) {
    const { cells, at } = await show(name);
    expect(cells, name).toEqual([7, 3]);
    expect([at(4, 4), at(60, 4), at(4, 44), at(60, 44)].map(pure), name).toEqual([RED, GREEN, BLUE, YELLOW]);
    expect([at(63, 47)[3], at(64, 47)[3], at(63, 48)[3]], name).toEqual([255, 0, 0]);
  }
  save('big', await solid(2000, 1000, RED).toColourspace('b-w').png().toBuffer());
  expect((await show('big', { maxColumns: 500 })).cells).toEqual([80, 20]);
  expect((await show('big', { maxColumns: 40 })).cells).toEqual([40, 10]);
  expect((await show('big', { maxRows: 5 })).cells).toEqual([20, 5]);
});

test('a file is found however it is named, and a rewritten one shows its new content', async () => {
  const { folder, show, save } = open();
  const red = await solid(8, 8, RED).png().toBuffer();
  const path = join(folder, '图 a.png');
  save('图 a.png', red);
  save('100%25.png', red);
  const names = ['图 a.png', './图%20a.png', '%E5%9B%BE%20a.png', path, '~/图 a.png', pathToFileURL(path).href];
  for (const name of names) expect(await show(name), name).toMatchObject({ path, cells: [1, 1] });
  for (const name of ['100%25.png', `data:image/png;base64,${red.toString('base64')}`])
    expect(pure((await show(name)).at(0, 0))).toEqual(RED);
  save('图 a.png', await solid(8, 8, BLUE).png().toBuffer());
  expect(pure((await show(path)).at(0, 0))).toEqual(BLUE);
});

test('a place that asks for no fresh look still comes to show the new content', async () => {
  const { folder, pictures, show, save } = open();
  save('a.png', await solid(10, 8, RED).png().toBuffer());
  await show('a.png');
  save('a.png', await solid(30, 8, RED).png().toBuffer());
  const columns = () => pictures.picture({ source: 'a.png' }, { maxColumns: 80, folder }).drawing.columns;
  await vi.waitFor(() => expect(columns()).toBe(3), 20_000);
});

test.for([false, true])('what cannot be drawn says why; text mode: %s', async (text) => {
  const { folder, show, save } = open({ text });
  execFileSync('mkfifo', [join(folder, 'fifo')]);
  mkdirSync(join(folder, 'folder'));
  save('empty', '');
  save('cut', (await solid(8, 8, RED).png().toBuffer()).subarray(0, 20));
  save('heavy', '');
  truncateSync(join(folder, 'heavy'), (64 << 20) + 1);
  save('vast', svg(10_001, 10_000));
  const reasons = {
    missing: 'no such file',
    fifo: 'not a regular file',
    folder: 'not a regular file',
    empty: 'not a PNG, JPEG, WebP, GIF, SVG or PDF picture',
    cut: 'the picture is damaged',
    heavy: 'larger than 64 MiB',
    vast: 'larger than 100 megapixels',
  };
  for (const [name, reason] of Object.entries(reasons)) expect((await show(name)).reason).toBe(reason);
  save('fine', svg(8, 8));
  const { reason, drawing } = await show('fine');
  expect([reason, Boolean(drawing)]).toEqual([undefined, !text]);
});

test('nothing is fetched, for a URL or for what an SVG refers to', async () => {
  const { folder, show, save } = open();
  const asked = [];
  const server = createServer((request, response) => response.end(void asked.push(request.url)));
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/a.png`;
  save('red.png', await solid(8, 8, RED).png().toBuffer());
  const targets = [url, 'red.png', join(folder, 'red.png'), pathToFileURL(join(folder, 'red.png'))];
  save('a.svg', svg(8, 8, targets.map((href) => `<image href="${href}" width="8" height="8"/>`).join('')));
  expect((await show('a.svg')).at(4, 4)[3]).toBe(0);
  expect((await show(url)).drawing).toBeUndefined();
  expect(asked).toEqual([]);
});

test('an SVG that would take minutes is given up, and the next picture is drawn', async () => {
  const { show, save } = open({ timeoutMs: 300 });
  const noise = '<filter id="f"><feTurbulence baseFrequency=".05" numOctaves="9"/></filter>';
  save('slow.svg', svg(800, 400, noise + '<rect width="800" height="400" filter="url(#f)"/>'.repeat(2000)));
  expect((await show('slow.svg')).reason).toBe('too slow to draw');
  const next = await solid(8, 8, RED).png().toBuffer();
  save('next.png', next);
  expect((await show('next.png')).cells).toEqual([1, 1]);
});

test('black ink on nothing gets a white backing on a dark terminal only', async () => {
  const source = `data:image/svg+xml,${encodeURIComponent(svg(20, 20, '<rect width="10" height="20"/>'))}`;
  const beside = async (foreground) => (await open({ cell: { ...CELL, foreground } }).show(source)).at(15, 5);
  expect(await beside([220, 220, 220])).toEqual([255, 255, 255, 255]);
  expect((await beside([0, 0, 0]))[3]).toBe(0);
});

const visible = (rows) => rows.map((row) => unstyled(row).replace(MARKER_RUN, (run) => '#'.repeat([...run].length)));

test('Markdown puts a picture under its label, and streams to the same rows', async () => {
  const { folder, drawings, streamed, save } = open();
  save('a b.png', await solid(50, 40, RED).png().toBuffer());
  const text =
    'See ![x](a b.png), then `![x](a b.png)`.\n\n- ![](<a b.png>)\n- ![y](no.png)\n\n|p|q|\n|-|-|\n|![](a%20b.png)|z|';
  const rows = await streamed(text, 60, 1000);
  expect(visible(rows)).toEqual([
    'See [image: x] (a b.png),',
    '#####',
    '#####',
    '',
    'then ![x](a b.png).',
    '',
    '• [image] (a b.png)',
    '  #####',
    '  #####',
    '',
    '• [image: y] (no.png) · no such file',
    '',
    'p                   │ q',
    '━━━━━━━━━━━━━━━━━━━━┿━━',
    '[image] (a%20b.png) │ z',
    '#####               │',
    '#####               │',
  ]);
  expect(rows[0]).toContain(`\x1b]8;;${pathToFileURL(join(folder, 'a b.png'))}`);
  for (const width of [4, 23, 60]) {
    const inPieces = await streamed(text, width, 3);
    expect(inPieces).toEqual(renderMarkdown(text, { width, drawings, folder }));
    expect(Math.max(...inPieces.map(textWidth))).toBeLessThanOrEqual(width);
  }
});

test('a paragraph with more pictures than the cache holds still settles', async () => {
  const { streamed, save } = open({ memoryBytes: 2500 });
  const names = Array.from({ length: 12 }, (_, n) => `${n}.png`);
  for (const name of names) save(name, await solid(10, 10, RED).png().toBuffer());
  const rows = await streamed(names.map((name) => `![](${name})`).join(' '), 40, 1000);
  expect(visible(rows).filter((row) => row === '#')).toHaveLength(12);
});

test('a picture is ready only once the terminal has prepared each stripe', async () => {
  const prepared = [];
  const prepare = (stripe) => new Promise(setImmediate).then(() => prepared.push(stripe));
  const { show, save } = open({ prepare });
  save('a.png', await quadrants(64, 48).png().toBuffer());
  expect([(await show('a.png')).cells[1], new Set(prepared).size]).toEqual([3, 3]);
});

test('a PDF shows its first page, and one that is damaged says so', async (context) => {
  needPrograms(context, 'pdftocairo');
  const { folder, show } = open();
  writeFileSync(join(folder, '图 1.pdf'), twoPagePdf());
  writeFileSync(join(folder, 'torn.pdf'), '%PDF-1.4\n');
  const { cells, at } = await show('图 1.pdf');
  expect([cells[1], pure(at(5, 5))]).toEqual([20, RED]);
  expect((await show('torn.pdf')).reason).toBe('the PDF is damaged');
});
