import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unstyled } from '../../../src/terminal/style.ts';
import { textWidth } from '../../../src/terminal/width.ts';
import { fieldRows } from '../../../src/ui/field/layout.ts';
import { TextField } from '../../../src/ui/field/text-field.ts';
import { KEYS } from '../../../src/ui/keys.ts';

const WIDTH = 12;
const paste = (text) => ({ kind: 'paste', text });
const key = (name) => ({ kind: 'key', name });

/** The text after some pastes and named keys, with `|` for the cursor. */
function edit(...inputs) {
  const field = Object.assign(new TextField(), { width: WIDTH });
  for (const input of inputs) field.handle(typeof input === 'string' ? key(input) : input);
  const { text, cursor } = field.buffer.get();
  return `${text.slice(0, cursor)}|${text.slice(cursor)}`;
}

test.for([
  ['é👨‍👩‍👧', ['backspace'], 'é|'],
  ['one two.three', ['alt+b', 'alt+b'], 'one |two.three'],
  ['one two three', ['ctrl+w', 'ctrl+w', 'ctrl+a', 'ctrl+y'], 'two three|one '],
  ['one\ntwo', ['ctrl+u', 'ctrl+u'], 'one|'],
  ['one\ntwo', ['up', 'left', 'ctrl+k', 'alt+z'], 'on|e\ntwo'],
  ['漢字漢\nabcd', ['up'], '漢字|漢\nabcd'],
  ['wraps over two rows', ['up'], 'wraps ov|er two rows'],
])('%j then %j gives %j', ([text, keys, expected]) => {
  expect(edit(paste(text), ...keys)).toBe(expected);
});

test('a big paste is whole in the text, and one character to the keys', () => {
  const big = 'line\n'.repeat(300);
  expect(edit(paste('a'), paste(big), 'left', paste('b'))).toBe(`ab|${big}`);
  expect(edit(paste('a'), paste(big), 'backspace')).toBe('a|');
});

test('after any edits every row fits, and exactly one holds the caret', () => {
  const keys = Object.values(KEYS.field).map(({ keys }) => key(keys[0]));
  const pastes = ['word ', '漢', '👍🏽', '\t', '\x1b[2J', 'x'.repeat(30), 'y'.repeat(2000)].map(paste);
  const property = fc.property(fc.array(fc.constantFrom(...keys, ...pastes), { maxLength: 30 }), (inputs) => {
    const field = Object.assign(new TextField(), { width: WIDTH });
    for (const input of inputs) field.handle(input);
    const rows = fieldRows(field.buffer.get(), WIDTH, 3);
    expect(rows.length).toBeLessThanOrEqual(3);
    expect(rows.filter((row) => textWidth(row) > WIDTH || unstyled(row).includes('\x1b'))).toEqual([]);
    expect(rows.filter((row) => row.includes('\x1b[53m'))).toHaveLength(1);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
