import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Flush } from '../../src/terminal/flush.ts';
import { caret, Screen } from '../../src/terminal/screen.ts';

const HEIGHT = 6;

test('after any frames, the terminal holds the settled rows once and then the last live ones', async () => {
  const row = fc.constantFrom('', 'a', 'bb', '漢字', 'full width');
  const frame = fc.record({
    settled: fc.array(row, { maxLength: 9 }),
    live: fc.array(row, { maxLength: HEIGHT - 2 }),
    at: fc.nat(),
  });
  const property = fc.asyncProperty(fc.array(frame, { minLength: 1 }), async (frames) => {
    const emulator = new xterm.Terminal({ cols: 10, rows: HEIGHT, allowProposedApi: true });
    const screen = new Screen(new Flush('colour'), (bytes) => emulator.write(bytes));
    const withInput = ({ live, at }, input) => live.toSpliced(at % (live.length + 1), 0, input);
    for (const one of frames) screen.paint(one.settled, withInput(one, `> 漢${caret('x')}`));
    await new Promise((done) => emulator.write('', done));

    const { active } = emulator.buffer;
    const rows = Array.from({ length: active.length }, (_, y) => active.getLine(y).translateToString(true));
    const expected = [...frames.flatMap(({ settled }) => settled), ...withInput(frames.at(-1), '> 漢x')];
    expect(rows.join('\n').trimEnd()).toBe(expected.join('\n').trimEnd());
    expect([rows[active.baseY + active.cursorY], active.cursorX]).toEqual(['> 漢x', 4]);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a frame writes only the rows that changed, and an unchanged one writes nothing', () => {
  const written = [];
  const screen = new Screen(new Flush('colour'), (bytes) => written.push(bytes));
  screen.paint([], ['first', 'second']);
  screen.paint([], ['first', 'second']);
  screen.paint(['first'], ['second!']);
  expect(written.map((bytes) => bytes.match(/first|second!?/g))).toEqual([['first', 'second'], ['second!']]);
});
