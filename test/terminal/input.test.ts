import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { InputReader } from '../../src/terminal/input.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function read(...chunks) {
  const seen = [];
  const reader = new InputReader({
    input: (input) => seen.push(input.kind === 'key' ? input.name : { paste: input.text }),
    reply: (reply) => seen.push(reply),
  });
  for (const chunk of chunks) reader.push(chunk);
  vi.runAllTimers();
  return seen;
}

test.for([
  ['hi\r', ['h', 'i', 'enter']],
  ['\n', ['ctrl+j']],
  ['\x1b', ['escape']],
  ['\x1b\x1b', ['escape', 'escape']],
  ['\x1bb\x1b\r\x1b\x7f', ['alt+b', 'alt+enter', 'alt+backspace']],
  ['\x1b[A\x1bOB\x1b[1;5C\x1b[3~\x1b[Z', ['up', 'down', 'ctrl+right', 'delete', 'shift+tab']],
  ['\x1b[13;2u\x1b[99;5u\x1b[27u\x1b[27;2;13~', ['shift+enter', 'ctrl+c', 'escape', 'shift+enter']],
  ['\x1b[99;133u', ['ctrl+c']],
  ['\x1b[I', [{ focused: true }]],
  ['\x1b[<0;1;1M\x1b]52;c;aGk=\x07', []],
])('%j is %j', ([bytes, names]) => {
  expect(read(bytes)).toEqual(names);
});

test('replies and pastes read the same however they are split', () => {
  const bytes =
    'a\x1b]11;rgb:ffff/8080/00\x1b\\\x1bP>|iTerm2 3.6\x1b\\\x1b[200~x\x1b[Ay\r\nz\x1b[201~\x1b[6;20;10t\x1b[?62;4cb';
  const property = fc.property(fc.uniqueArray(fc.nat(bytes.length)), (cuts) => {
    const edges = [0, ...cuts.sort((a, b) => a - b), bytes.length];
    expect(read(...edges.slice(1).map((end, index) => bytes.slice(edges[index], end)))).toEqual([
      'a',
      { background: [255, 128, 0] },
      { name: 'iTerm2 3.6' },
      { paste: 'x\x1b[Ay\nz' },
      { cell: { width: 10, height: 20 } },
      { attributes: [62, 4] },
      'b',
    ]);
  });
  fc.assert(property, { seed: 1 });
});

test('a paste without brackets is one paste, and presses no Enter', () => {
  const text = 'a line of text\r\n'.repeat(320);
  expect(read(...text.match(/[^]{1,1023}/g))).toEqual([{ paste: text.replaceAll('\r', '') }]);
});

test('a sequence of any length types nothing', () => {
  const filler = Array(20).fill('1'.repeat(1000));
  expect(read('\x1b]52;c;', ...filler, '\x1b', '\\a', '\x1b[?', ...filler, 'nb')).toEqual(['a', 'b']);
});
