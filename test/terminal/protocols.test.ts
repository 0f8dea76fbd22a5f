import { PNG } from 'pngjs';
import { decode } from 'sixel';
import { expect, test } from 'vitest';
import { chooseDisplay } from '../../src/terminal/display.ts';
import { Flush } from '../../src/terminal/flush.ts';
import { Screen } from '../../src/terminal/screen.ts';
import { paint } from '../../src/terminal/style.ts';

const HEIGHT = 20;
const BACKGROUND = [20, 40, 60];
const FIRST_MARKS = [...'\u0305\u030d\u030e\u0310\u0312\u033d\u033e\u033f\u0346\u034a\u034b\u034c'];

function stripeOf(columns, pixel) {
  const image = new PNG({ width: columns * 10, height: HEIGHT });
  for (let at = 0; at < image.data.length / 4; at++) {
    image.data.set(pixel(at % image.width, Math.floor(at / image.width)), 4 * at);
  }
  return { columns, png: PNG.sync.write(image), pixels: image.data };
}

const formula = stripeOf(3, (x, y) => [220, 220, 220, y < 10 ? 0 : Math.min(255, x * 10)]);
const picture = stripeOf(40, (x, y) => [Math.floor(x * 0.6), y * 12, 120 + ((x * x * y) % 13), 255]);

async function open(protocol, replies = {}, env = {}) {
  const all = { background: BACKGROUND, ...replies };
  const display = chooseDisplay(all, { CODEXY_IMAGES: protocol, ...env }, { isTTY: true });
  const flush = new Flush(display.styling);
  await flush.use(display);
  return { flush, show: (stripe) => flush.encode(flush.markers.cells(stripe)) };
}

/** The images that kitty would store, by id. */
function transmitted(bytes) {
  const images = new Map();
  let current;
  for (const [, options, chunk] of bytes.matchAll(/\x1b_G([^;]*);([^\x1b]*)\x1b\\/g)) {
    expect(chunk.length).toBeLessThanOrEqual(4096);
    const { i, m } = Object.fromEntries(options.split(',').map((option) => option.split('=')));
    current ??= { id: Number(i), data: '' };
    current.data += chunk;
    if (m === '1') continue;
    images.set(current.id, Buffer.from(current.data, 'base64'));
    current = undefined;
  }
  return images;
}

function placeholders(bytes) {
  const [, red, green, blue, top, rest] = /\x1b\[38;2;(\d+);(\d+);(\d+)m\u{10eeee}\u0305{2}(\p{Mn})(\u{10eeee}*)/u.exec(
    bytes,
  );
  return { colour: (red << 16) | (green << 8) | blue, top, columns: 1 + [...rest].length };
}

test('OSC 1337 carries the pixels', async () => {
  const [, data] = /1337;File=[^:]*:([^\x07]*)/.exec((await open('iterm2')).show(picture));
  expect(PNG.sync.read(Buffer.from(data, 'base64')).data.equals(picture.pixels)).toBe(true);
});

test.for([
  ['directly', {}, {}],
  ['under NO_COLOR', {}, { NO_COLOR: '1' }],
  ['through tmux', { name: 'tmux 3.5a' }, {}],
])('kitty gets the pixels, and cells that name them, %s', async ([, replies, env]) => {
  let bytes = (await open('kitty', replies, env)).show(picture);
  if (replies.name) {
    const wrapped = /\x1bPtmux;((?:[^\x1b]|\x1b\x1b)*)\x1b\\/g;
    expect(bytes.replace(wrapped, '')).not.toContain('\x1b_G');
    bytes = bytes.replace(wrapped, (_, inner) => inner.replaceAll('\x1b\x1b', '\x1b'));
  }
  const [[id, png]] = transmitted(bytes);
  expect(bytes).toContain('m=1');
  expect(PNG.sync.read(png).data.equals(picture.pixels)).toBe(true);
  expect(placeholders(bytes)).toMatchObject({ colour: id & 0xffffff, columns: 40 });
});

test('text keeps its colour after a kitty image', async () => {
  const { flush } = await open('kitty');
  expect(flush.encode(paint.cyan(`a${flush.markers.cells(formula)}b`))).toContain('\u{10eeee}\x1b[36mb');
});

test('kitty gets a stripe once for each screen, and again after a wipe', async () => {
  const { flush } = await open('kitty');
  let written = '';
  const screen = new Screen(flush, (bytes) => {
    written += bytes;
  });
  const sends = () => {
    written = '';
    screen.paint([flush.markers.cells(formula)], []);
    return transmitted(written).size;
  };
  expect([sends(), sends()]).toEqual([1, 0]);
  const back = screen.setAside();
  expect([sends(), sends()]).toEqual([1, 0]);
  back();
  expect(sends()).toBe(0);
  screen.clear('');
  expect(sends()).toBe(1);
});

test('two long-lived processes in one kitty never give an id to a second image', async () => {
  const processes = [await open('kitty'), await open('kitty')];
  const stored = new Map();
  const tops = new Map();
  for (let n = 0; n < 6000; n++) {
    const { flush, show } = processes[n % 2];
    const name = `stripe ${n % 4999}`;
    const bytes = show({ columns: 60, png: Buffer.from(name) });
    flush.markers.flushed();
    const [[id, png]] = transmitted(bytes);
    expect([String(png), stored.get(id) ?? name]).toEqual([name, name]);
    stored.set(id, name);
    tops.set(id >> 24, placeholders(bytes).top);
  }
  expect(stored.size).toBe(4999);
  expect(FIRST_MARKS.map((_, top) => tops.get(top))).toEqual(FIRST_MARKS);
  expect(new Set(tops.values()).size).toBe(tops.size);
});

test.for([
  ['a formula', formula, 64, 2],
  ['a picture', picture, 64, 9],
  ['a picture in 16 colours', picture, 16, 20],
])('sixel gives %s, blended on the background', async ([, stripe, sixelColours, tolerance]) => {
  const bytes = (await open('sixel', { sixelColours })).show(stripe);
  const [, body] = /^\x1bD\x1bM\x1b\[\d+X\x1b7\x1bP0;1;q([^\x1b\n]*)\x1b\\\x1b8\x1b\[\d+C$/.exec(bytes);
  const { data32, width, height } = decode(body, { fillColor: 0 });
  const shown = new Uint8Array(data32.buffer, data32.byteOffset);
  expect([width, height]).toEqual([stripe.columns * 10, HEIGHT]);
  expect(body.match(/#\d+;2;/g).length).toBeLessThanOrEqual(sixelColours);
  let error = 0;
  let wronglyClear = 0;
  for (let at = 0; at < stripe.pixels.length; at += 4) {
    const alpha = stripe.pixels[at + 3] / 255;
    if ((alpha === 0) !== (shown[at + 3] === 0)) wronglyClear++;
    if (alpha === 0) continue;
    for (const [channel, behind] of BACKGROUND.entries()) {
      error += Math.abs(shown[at + channel] - (stripe.pixels[at + channel] * alpha + behind * (1 - alpha)));
    }
  }
  expect(wronglyClear).toBe(0);
  expect(error / (3 * width * height)).toBeLessThan(tolerance);
});

test('sixel prepares a stripe over several turns, and then has nothing left to convert', async () => {
  const { flush, show } = await open('sixel');
  const stripe = { ...picture };
  let turns = 0;
  let ticker = setImmediate(function tick() {
    turns++;
    ticker = setImmediate(tick);
  });
  await flush.prepare(stripe);
  clearImmediate(ticker);
  expect(turns).toBeGreaterThan(HEIGHT / 6);
  stripe.png = Buffer.alloc(0);
  expect(show(stripe)).toBe(show(picture));
});

test('sixel gives a flat colour the same value in each stripe, whatever is beside it', async () => {
  const { show } = await open('sixel');
  const flats = [1, 2, 3, 5].map((step) => {
    const stripe = stripeOf(40, (x, y) =>
      x < 40 ? [250, 250, 250, 255] : [255 - (x % 40) * step, 255 - y * step, 255 - (x % 9), 255],
    );
    return decode(/;q([^\x1b]*)/.exec(show(stripe))[1]).data32[0] & 0xffffff;
  });
  expect(flats).toEqual(Array(4).fill(0xfafafa));
});
