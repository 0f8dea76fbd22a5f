// Our parsers on shuffled input. Safe text, Unicode math and the Markdown stream are fuzzed beside their own tests.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findFormulas } from '../../src/markdown/find.ts';
import { scanMath } from '../../src/markdown/parse/math-spans.ts';
import { rewrite } from '../../src/math/rewrite.ts';
import { objectionTo } from '../../src/media/tex/allowlist.ts';
import { InputReader } from '../../src/terminal/input.ts';
import { ProgramOutput } from '../../src/terminal/program-output.ts';
import { safeText } from '../../src/terminal/safe-text.ts';
import {
  asked,
  fixtures,
  header,
  readWhole,
  scanThread,
  scratchHome,
  search,
  textsOf,
} from '../codex/rollouts/rollout-files.ts';
import { runs, shuffled, words } from './fault-lab.ts';

test('math spans are pieces of the text, in order and apart, and no formula holds a control', () => {
  const marks = words(String.raw`$ $ $$ \( \) \[ \] \begin{align} \end{align} { } \ \$ x ^2 5 ]( ) www. | > - * 长`);
  const text = shuffled([...marks, ...' \n\n`\x1b\x9b\u{100000}\u{10fffc}', '```math\n', '\n```\n', '\n|-|\n'], 40);
  const property = fc.property(text, fc.boolean(), (text, growing) => {
    let end = 0;
    for (const { start, source, formula } of scanMath(text, growing).spans) {
      expect([start >= end, text.startsWith(source, start), source.includes(formula.tex)]).toEqual([true, true, true]);
      end = start + source.length;
    }
    const found = findFormulas(text, { streaming: growing });
    expect(found.filter(({ tex }) => !tex || tex !== safeText(tex).trim())).toEqual([]);
  });
  fc.assert(property, runs(500));
});

test('what the allow-list passes stays in its group and names no dangerous command, as TeX would read it', () => {
  const dangerous = words('input def csname catcode write end begin');
  const marks = words(String.raw`\ \ \\ { } {x} ^ ^ 5c % # $ & x é ° * \text{x} \text{ \tag{1} \alpha \newline \( \)
    \begin{matrix} \end{matrix} \begin{math} \end{math} \begin{equation} {document} \end{document}`);
  const property = fc.property(shuffled([...marks, ...dangerous, ...' \n\r\0\x7f'], 9), (source) => {
    const tex = rewrite(source);
    if (objectionTo(tex)) return;
    expect(tex).not.toMatch(/[^ -~]|\^\^/);
    let depth = 0;
    for (const [token, name] of tex.matchAll(/\\(?:begin|end)\{(?:matrix|aligned|gathered)\}|\\([a-z]+)|\\?./gi)) {
      depth += Number(token === '{') - Number(token === '}');
      expect(depth < 0 || dangerous.includes(name) || ['%', '#', '\\'].includes(token)).toBe(false);
    }
    expect(depth).toBe(0);
  });
  fc.assert(property, runs(3000));
});

const SEQUENCES = [
  ...words('[ ] P _ O \\ ; : ? 0 1 5 27 200 99999999999999999999 ~ u m t c A G >| 10;rgb: ff/ . a 长 😀'),
  ...['\x1b', '\x1b', '\x1b[', '\x1b[', '\x1b[6;', '\x1b[38;5;', '\x1b[48:', '\x1b[200~', '\x1b[201~', '\x1b\\'],
  ...['\x1b]1337;ReportCellSize=', ...'\x07\b\r\0\x7f\x9b\x9d\u202e\u{100000}'],
];

test("a tool's output keeps only colours, and each line ends without one", () => {
  const property = fc.property(fc.array(shuffled(SEQUENCES, 20), { maxLength: 4 }), (lines) => {
    const output = new ProgramOutput();
    for (const shown of lines.map((line) => output.line(line))) {
      const plain = shown.replace(/\x1b\[(?:[349]\d|10[0-7]|[34]8[;:][\d;:]+)m/g, '');
      expect(plain).toBe(safeText(plain));
      if (plain !== shown) expect(shown).toMatch(/\x1b\[39m\x1b\[49m[^\x1b]*$/);
    }
  });
  fc.assert(property, runs(500));
});

test('no input types a control, and the keyboard works after any', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const property = fc.property(fc.array(shuffled(SEQUENCES, 12), { maxLength: 6 }), (chunks) => {
    const inputs = [];
    const reader = new InputReader({ input: (input) => inputs.push(input), reply() {} });
    for (const chunk of chunks) reader.push(chunk);
    for (const chunk of ['\x1b[201~', 'z']) {
      vi.runAllTimers();
      reader.push(chunk);
    }
    expect(inputs.filter(({ kind, text = '' }) => kind === 'key' && /\p{Cc}/u.test(text))).toEqual([]);
    expect(inputs.at(-1)).toEqual({ kind: 'key', name: 'z', text: 'z' });
  });
  fc.assert(property, runs(500));
});

/** The record with one value, at any depth, replaced. */
function spoil(value, [step, ...steps], junk) {
  const keys = value && typeof value === 'object' ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return junk;
  const key = keys[step % keys.length];
  return Object.assign(structuredClone(value), { [key]: spoil(value[key], steps, junk) });
}

test('damaged rollout lines, and records with any value in any field, spoil no other line', async () => {
  const { put } = scratchHome();
  const real = fixtures().flatMap((path) => readFileSync(path, 'utf8').trim().split('\n').slice(1));
  const junk = fc.oneof(
    fc.constantFrom(null, -1, 1e308, '', 'constructor', '__proto__', '{', 'null', '[null]', [], [null], [[]], {}),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const source = fc.constantFrom(...real);
  const spoilt = fc.tuple(source, fc.array(fc.nat(50), { maxLength: 4 }), junk).map(([text, path, value]) => {
    const record = JSON.parse(text);
    return JSON.stringify({ ...record, payload: spoil(record.payload, path, value) });
  });
  const torn = fc.tuple(source, fc.nat(300)).map(([text, end]) => text.slice(0, end));
  const line = fc.oneof({ arbitrary: spoilt, weight: 6 }, source, torn, fc.json({ maxDepth: 2 }));
  const property = fc.asyncProperty(fc.array(line, { maxLength: 60, size: 'max' }), async (lines) => {
    const path = put('a', `${header('a')}${asked('first walrus')}${lines.join('\n')}\n${asked('last walrus')}`);
    const reading = await readWhole(path);
    expect(textsOf(reading, 'user')).toEqual(expect.arrayContaining(['first walrus', 'last walrus']));
    expect((await scanThread(path, { onTurns() {} })).badLines).toBe(reading.badLines);
    expect(await search(path, 'walrus')).toHaveLength(2);
  });
  await fc.assert(property, runs(15));
});
