import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProgramOutput } from '../../src/terminal/program-output.ts';
import { safeText } from '../../src/terminal/safe-text.ts';
import { unstyled } from '../../src/terminal/style.ts';

const CLOSE = '\x1b[39m\x1b[49m';

test.for([
  ['50%\r100%\r', '100%'],
  ['50%\x1b[2K\x1b[1Gdone\r\x1b[K', 'done'],
  ['abc\b\bX', 'aXc'],
  ['_\bu\b\b\b', 'u'],
  ['\x1b[01;5;8;31ma\x1b[mb', `\x1b[31ma${CLOSE}b`],
  ['\x1b[38;5;0;48;2;0;31;0ma', `\x1b[38;5;0m\x1b[48;2;0;31;0ma${CLOSE}`],
  ['\x1b[32mold\rnew', `\x1b[32mnew${CLOSE}`],
  ['\x1b]8;;https://example.org\x07a\x1b[?1049h', 'a'],
])('%j is left as %j', ([line, shown]) => {
  expect(new ProgramOutput().line(line)).toBe(shown);
});

test('a colour goes on into the next line', () => {
  const output = new ProgramOutput();
  output.line('\x1b[31ma');
  expect(output.line('b')).toBe(`\x1b[31mb${CLOSE}`);
});

test('nothing but colours gets through', () => {
  const piece = fc.constantFrom('\x1b', '[', ']', '31', '2J', 'm', ';', '\b', '\r', '\x07', '\x9b', 'a', '\u{100000}');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const text = unstyled(new ProgramOutput().line(pieces.join('')));
      expect(safeText(text)).toBe(text);
    }),
    { seed: 7 },
  );
});
