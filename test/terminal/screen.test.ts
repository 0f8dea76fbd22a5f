import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Flush } from '../../src/terminal/flush.ts';
import { caret, Screen } from '../../src/terminal/screen.ts';

const HEIGHT = 6;

/** A screen on xterm.js, under a history that fills the window. */
function openScreen(columns, rows) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const screen = new Screen(new Flush('colour'), (bytes) => emulator.write(bytes));
  screen.resized({ columns, rows });
  screen.paint([...Array(2 * rows).fill('old'), 'last'], []);
  const written = () => new Promise((done) => emulator.write('', done));
  /** What follows the history, with wrapped rows joined. Nothing if the history's end is gone. */
  async function afterHistory() {
    await written();
    const { active } = emulator.buffer;
    const lines = Array.from({ length: active.length }, (_, y) => active.getLine(y));
    const text = lines.map((line) => (line.isWrapped ? '' : '\n') + line.translateToString(true)).join('');
    return text.split('\nlast')[1]?.trimEnd();
  }
  return { emulator, screen, written, afterHistory };
}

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
  screen.paint([], ['first', 'second!']);
  expect(written.map((bytes) => bytes.match(/first|second!?/g))).toEqual([['first', 'second'], ['second!']]);
});

test.for([0, 1, 2])(
  'rows that settle between a resize and its SIGWINCH stay whole, after %i frames',
  async (frames) => {
    const { emulator, screen, written, afterHistory } = openScreen(40, 20);
    const [first, second, third] = ['a', 'b', 'c'].map((letter) => `${letter.repeat(38)}.`);
    const composer = ['─'.repeat(40), `> ${caret(' ')}`];
    screen.paint([], composer);
    await written();
    emulator.resize(25, 20);
    for (const tail of [[first], [first, second]].slice(0, frames)) screen.paint([], [...tail, ...composer]);
    screen.paint([first, second], composer);
    screen.paint([], [third, ...composer]);
    screen.resized({ columns: 25, rows: 20 });
    screen.eraseResized({ columns: 25, rows: 20, way: 'drifts' });
    expect(await afterHistory()).toContain(`\n${first}\n${second}`);
  },
);

test('in xterm.js, resizes with a menu under the cursor cost no settled row, and leave nothing in the window', async () => {
  const size = fc.record({ columns: fc.integer({ min: 30, max: 120 }), rows: fc.constantFrom(60, 60, 57, 52, 45) });
  const widths = fc.array(fc.integer({ min: 0, max: 100 }), { minLength: 2, maxLength: 10 });
  const property = fc.asyncProperty(widths, fc.array(size, { minLength: 1, maxLength: 6 }), async (widths, sizes) => {
    const { emulator, screen, written, afterHistory } = openScreen(100, 60);
    const [draft, ...menu] = widths.map((width) => 'm'.repeat(width));
    screen.paint([], ['─'.repeat(100), caret('>') + draft.slice(1), ...menu]);
    await written();
    for (const { columns, rows } of sizes) {
      emulator.resize(columns, rows);
      screen.resized({ columns, rows });
    }
    const { cursorX, cursorY } = emulator.buffer.active;
    screen.eraseResized({ ...sizes.at(-1), way: 'drifts' }, { row: cursorY + 1, column: cursorX + 1 });
    const left = await afterHistory();
    expect(left).toBeDefined();
    if (sizes.every(({ rows }) => rows === 60)) expect(left).toBe('');
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
