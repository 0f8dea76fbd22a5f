// What each parser costs on its worst input at ten times the size. A cost that grows as the input does gives 10.
import { parseRecord } from '../src/codex/rollouts/record.ts';
import { findFormulas } from '../src/markdown/find.ts';
import { scanMath } from '../src/markdown/parse/math-spans.ts';
import { renderMarkdown } from '../src/markdown/render.ts';
import { displayMathText, inlineMathText } from '../src/markdown/unicode/math-text.ts';
import { rewrite } from '../src/math/rewrite.ts';
import { objectionTo } from '../src/media/tex/allowlist.ts';
import { InputReader } from '../src/terminal/input.ts';
import { ProgramOutput } from '../src/terminal/program-output.ts';
import { readReply } from '../src/terminal/replies.ts';
import { safeLine, safeText, visibleText } from '../src/terminal/safe-text.ts';

const TARGET = 12;
const ROUNDS = 3;
const SAMPLE_MS = 15;
const PTY_CHUNK = 1024;

/** A shape is a text to repeat, or a start, a text to repeat and an end. */
const DELIMITERS = [
  ...['a', '$', '$a ', '$a{', '$$a ', '\\(a ', '\\[{', '\\begin{align}', '`', '`a``b ', '\\', '](', '](a(', 'www.'],
  ...['$x$ ', '$$\n', '\\[\na\n', '*a $b\n', '$\n', '$$a$$ $$\n'],
  ['` ', '$$a$$ $$\n'],
  `$${'x+'.repeat(500)}y$ `,
  ['$', '{'],
  ['\\(', '{}'],
  ['$$\n', 'a\n'],
  ['$$.', 'a', ' $$'],
  ['$) ', '(a', '$'],
];
const MARKDOWN = [
  ...['[a][b] ', '[a]\n\n', '[a]: /u\n', '[a]: /u\n[a]\n\n', 'a[^1] ', '[^1]: a\n', '[\n', '[a]:\n', '&amp;'],
  ...['<b>', '<b>a</b>', '<img a=', '2*n', 'a/__b__ ', '_', '> [!NOTE]\n\n'],
  ['|a|\n|-|\n', '|$\\|a\\|$|\n'],
];
const TEX = [
  ...['x+', '{', '}', '{}', '(', '()', '\\', ' ', 'x^', 'x^{', "'", '&', 'a\\\\', 'a&b\\\\', '%\n', 'α', '1', '\\frac'],
  ...['\\sqrt[', '\\left(', '\\text{$', '\\ce{', '\\begin{matrix}', '\\begin ', '\\tag{', '\\not', 'a\\over '],
  ['\\begin{', 'a'],
  ['\\text{', 'a ', '}'],
  ['\\ce{', 'H2', '}'],
  ['x', '\\,', 'x'],
];
const ESCAPES = [
  ...['a', ' ', '\x1b', '\x1b[', '\x1b]', '\x1b]a', '\x9d', '\x1b[31m', '\x1b[31ma\b', '\r', 'a\r', '\u{100000}'],
  ['\x1b[', '1;'],
  ['\x1b[', ' '],
  ['\x1b[', '0', 'm'],
  ['\x1b[', ';', 'm'],
  ['\x1b]', 'a'],
];
const INPUT = [...ESCAPES, ['\x1b[200~', 'a\r'], ['\x1b[200~', '\x1b[201'], ['\x1b[?', '1;', 'c'], ['\x1bP>|', 'a']];
const LINES = [
  ...['[', '"', '\\', ' ', '{"a":'],
  ...['a', '\\\\', '\\"', '\\u0041', '长'].map((unit) => ['{"type":"', unit, '"}']),
  ['{"type":[', '"a",', '0]}'],
];

function readInput(text) {
  const reader = new InputReader({ input() {}, reply() {} });
  for (let at = 0; at < text.length; at += PTY_CHUNK) reader.push(text.slice(at, at + PTY_CHUNK));
}

/** The smaller size is at most a tenth of the most that the parser is given. */
const PARSERS = [
  ['math delimiters, one line', 12_000, DELIMITERS, scanMath],
  ['math delimiters, a document', 20_000, DELIMITERS, findFormulas],
  [
    'Markdown to rows',
    3000,
    MARKDOWN,
    (text) => renderMarkdown(text, { width: 80, drawings: { formula: () => 'text' } }),
  ],
  ['TeX allow-list', 3200, TEX, (tex) => objectionTo(rewrite(tex))],
  ['Unicode math, inline', 3200, TEX, inlineMathText],
  ['Unicode math, display', 800, TEX, (tex) => displayMathText(tex, 80)],
  ['safe text', 20_000, ESCAPES, (text) => [safeText(text), safeLine(text), visibleText(text)]],
  ['tool output', 20_000, ESCAPES, (text) => new ProgramOutput().line(text)],
  ['rollout lines', 50_000, LINES, (text) => parseRecord(Buffer.from(text), 1000)],
  ['terminal input', 20_000, INPUT, readInput],
  ['terminal replies', 20_000, INPUT, readReply],
] as const;

export function run(say) {
  say(`CPU at ten times the size, as a ratio (target ${TARGET}), and the time at that size`);
  for (const [name, size, shapes, parse] of PARSERS) {
    const results = shapes.map((shape) => measure(parse, shape, size)).sort((a, b) => b.ratio - a.ratio);
    const slowest = results.reduce((a, b) => (b.ms > a.ms ? b : a));
    say(`${name}, ${shapes.length} shapes, ${(10 * size).toLocaleString('en')} characters`);
    for (const result of results.filter(({ ratio }, at) => at === 0 || ratio > TARGET)) say(`  ${describe(result)}`);
    say(`  slowest: ${describe(slowest)}`);
  }
}

const describe = ({ shape, ratio, ms }) =>
  `${ratio.toFixed(1)}×, ${ms.toFixed(1)} ms: ${JSON.stringify(shape).slice(0, 40)}`;

function measure(parse, shape, size) {
  const [start, unit, end = ''] = typeof shape === 'string' ? ['', shape] : shape;
  const [small, large] = [size, 10 * size].map((length) => start + unit.repeat(length / unit.length) + end);
  let [smallMs, ms] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    smallMs = Math.min(smallMs, cost(parse, small));
    ms = Math.min(ms, cost(parse, large));
  }
  return { shape, ratio: ms / smallMs, ms };
}

/** CPU time, which a busy machine disturbs less than it does the clock. */
function cost(parse, text) {
  const before = process.cpuUsage();
  const until = performance.now() + SAMPLE_MS;
  let calls = 0;
  do {
    parse(text);
    calls++;
  } while (performance.now() < until);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / calls;
}
