import { expect, test } from 'vitest';
import { Flush } from '../../src/terminal/flush.ts';
import { link, paint } from '../../src/terminal/style.ts';

const stripe = (name, columns) => ({ columns, png: Buffer.from(name) });
const imagesIn = (bytes) => [...bytes.matchAll(/1337;File=[^:]*:([^\x07]*)/g)].map(([, data]) => atob(data));

test('neighbouring stripes become one image each, framed so that the cursor ends after it', () => {
  const flush = new Flush('colour');
  const bytes = flush.encode(`a${flush.markers.cells(stripe('one', 3))}${flush.markers.cells(stripe('two', 2))}b`);
  expect(imagesIn(bytes)).toEqual(['one', 'two']);
  expect(bytes).toMatch(/^a\x1b\[3X\x1b7.*width=3;height=1.*\x1b8\x1b\[3C.*\x1b\[2Cb$/);
});

test('a marker that nobody registered is a blank', () => {
  expect(new Flush('colour').encode('a\u{100005}\u{100006}b')).toBe('a  b');
});

test('codes are reused after a flush, and never before it', () => {
  const flush = new Flush('colour');
  const kept = stripe('kept', 7);
  for (let n = 0; n < 3000; n++) {
    const row = flush.markers.cells(kept) + flush.markers.cells(stripe(`image ${n}`, 77));
    expect(imagesIn(flush.encode(row))).toEqual(['kept', `image ${n}`]);
    flush.markers.flushed();
  }
  const rows = Array.from({ length: 700 }, (_, n) => flush.markers.cells(stripe(`row ${n}`, 100)));
  expect(rows.at(-1)).toBeUndefined();
  expect(imagesIn(flush.encode(rows[0]))).toEqual(['row 0']);
});

test('a pipe gets no styles, and NO_COLOR no colours', () => {
  const row = link(paint.red.bold('x'), 'https://example.com/\x1b\x07');
  expect(new Flush('plain').encode(row)).toBe('x');
  expect(new Flush('monochrome').encode(row)).toBe(
    '\x1b]8;;https://example.com/%1b%07\x1b\\\x1b[1mx\x1b[22m\x1b]8;;\x1b\\',
  );
});
