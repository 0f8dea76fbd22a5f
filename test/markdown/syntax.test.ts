import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findCodeBlocks, findFormulas, findPictures } from '../../src/markdown/find.ts';
import { paint } from '../../src/terminal/style.ts';
import { shown, shownStreamed, styled } from './fake-drawings.ts';

function expectShown(text: string, wanted: string) {
  expect(shown(text, 100).join('\n')).toBe(wanted);
  expect(shownStreamed(text, 100).join('\n')).toBe(wanted);
}

test.each([
  'pkg/__init__.py and __main__.py, src/_private_/a, __pycache__/ and C:\\pkg\\__init__.py',
  'obj.__custom__, __enter__, __hook__(self), _a_b.py and lib/b_.py',
  '2*n*m, width*height*depth, (a+b)*(c+d)*e, 2*3 and 4*5, x**2 + y**2, a*-1*b',
  '2**10 and 2**20, width*height*depth, f(*args, **kwargs)',
  'src/**/*.ts, lib/*/a and */b, *.py or *.ts',
  'C:\\Users\\me\\.config\\app, C:\\a\\_b_\\c, .\\.venv\\Scripts, \\\\host\\share\\_x, %HOME%\\.cache, C:\\src\\*.ts',
  '__post_init__, __contains__, __author__ and __snapshots__',
  'COUNT(*), SUM(*), test_*.py, *_test.go and log-*.txt',
  "5%*n*3, |a|*|b|*c, x'*y*z and 2*$n*$m",
  '*args and **kwargs for 0.5*m*v**2',
  'a[i][j], [x], [the guide][none], [^a-z] and b[^none]',
  'Use the <details> tag, <b> alone, <span>a</span> and Vec<T>',
  '[INFO]: started\n[注意]: 这是一句话。',
])('%j stays as written', (text) => expectShown(text, text));

test('emphasis still works around and beside such marks', () => {
  expect(styled('**2*n*m** _see a/__b__.py_ __bold__. **N**ote *up to 2*3 more*')).toBe(
    `${paint.bold('2*n*m')} ${paint.italic('see a/__b__.py')} ${paint.bold('bold')}. ${paint.bold('N')}ote ${paint.italic('up to 2*3 more')}`,
  );
});

test.each([
  ['[A  b][] [c][A\nB]\n\n[a b]:\n  http://x.y\n  "T"\n[a b]: http://other.y', 'A  b (http://x.y) c (http://x.y)'],
  ['[r]: http://x.y\n\n| [a][r] |\n|-|', 'a (http://x.y)\n━━━━━━━━━━━━━━'],
  ['So[1].\n\n[1]: http://x.y\n[2]: http://z.y', 'So[1] (http://x.y).\n\n2: http://z.y'],
  ['A[^b][^a] `[^a]`\n\n[^a]: One\n\n    more\n[^b]: Two', 'A[1][2] [^a]\n\n[2] One\n\n    more\n[1] Two'],
  ['**So.**[^1] http://x.y[^1]\n\n[^1]: One', 'So.[1] http://x.y[1]\n\n[1] One'],
  ['**a (*b*,\n*c*)**', 'a (b,\nc)'],
  ['[a][r][^1]\n\n[^1]: One\n[r]: http://x.y', 'a (http://x.y)[1]\n\n[1] One'],
  ['> [!tip]\n> Go.\n\n> [!OTHER]', '│ Tip\n│ Go.\n\n│ [!OTHER]'],
  ['<kbd>Esc</kbd> H<sub>2</sub>O 10<sup>-3</sup> x<sub>b</sub> <B>a\nb</B>', 'Esc H₂O 10⁻³ x_b a\nb'],
  ['<details open>\n<summary><b>More</b></summary>\nText\n\n- a\n</details>\n\nEnd', '▾ More\nText\n\n• a\n\nEnd'],
  ['&Dcaron;&frac34;&#x22;&NewLine;&#0;&nope; &amp;lt; `&amp;`', 'Ď¾" \ufffd&nope; &lt; &amp;'],
  ['a\\\nb\\\nc\\\nd\\\ne\\\\\nf\\', 'a\nb\nc\nd\ne\\\nf\\'],
  ['- a\n\n      *code*\n\n>     *code*', '• a\n\n  *code*\n\n│ *code*'],
  ['C:\\\\a\\\\_b, my\\_file\\.py and **C:\\a\\**', 'C:\\a\\_b, my_file.py and C:\\a\\'],
  ['| a |\n|-|\n| `b \\| c` |', 'a\n━━━━━\nb | c'],
])('%j reads right', expectShown);

test('an underline makes a heading of several lines', () => {
  expect(styled('a\nb\n---')).toBe(`${paint.bold('a')}\n${paint.bold('b')}`);
});

test("a table's escaped bar is single in a ket, a bra and a condition, and double in a norm", () => {
  const cells = [
    ['\\|0\\rangle\\langle 1\\|', '|0\\rangle\\langle 1|'],
    ['\\|\\langle a\\|b\\rangle\\|^2', '|\\langle a|b\\rangle|^2'],
    ['\\|\\|x\\|\\|_2', '\\|x\\|_2'],
    ['\\|a\\|\\|b\\|', '\\|a\\|\\|b\\|'],
    ['\\langle a\\|H\\|b\\rangle', '\\langle a|H|b\\rangle'],
    ['P(A\\|B)', 'P(A|B)'],
    ...['\\|x\\|', 'D(P\\|Q)', '\\langle \\|x\\|^2\\rangle'].map((tex) => [tex, tex]),
  ];
  const table = `|a|\n|-|\n${cells.map(([tex]) => `| $${tex}$ |\n`).join('')}`;
  expect(findFormulas(table).map(({ tex }) => tex)).toEqual(cells.map(([, tex]) => tex));
});

test('a markdown fence holds fences of its own length, on the screen and when copied', () => {
  const code = '# A\n```sh\nls\n```\n**b**';
  const text = `\`\`\`md\n${code}\n\`\`\`\n**c**`;
  expect(shown(text).filter((row) => !row.startsWith('─'))).toEqual([...code.split('\n'), 'c']);
  expect(findCodeBlocks(text)).toEqual([{ language: 'md', code }]);
});

test('reference images and img tags are pictures', () => {
  expect(findPictures('![a][p]\n\n[p]: a_b_.png')).toEqual([{ source: 'a_b_.png' }]);
  expect(findPictures('<img width=9 alt="b"\n src="b&amp;c.png"/> <img src=d.png/>')).toEqual([
    { source: 'b&c.png' },
    { source: 'd.png' },
  ]);
});

describe('a definition far from its use', () => {
  const text = `See [the guide][g], [1], a[i][j] and [x].[^n]\n\n${'More.\n\n'.repeat(30)}[g]: http://x.y "T"\n[1]: http://z.y\n[^n]: Note.`;
  const ends = (rows: string[]) => rows.filter((row) => row && row !== 'More.');

  test('is known beforehand in a whole document', () => {
    expect(ends(shown(text, 80))).toEqual([
      'See the guide (http://x.y), [1] (http://z.y), a[i][j] and [x].[1]',
      '[1] Note.',
    ]);
  });

  test('is shown where it comes in a stream', () => {
    expect(ends(shownStreamed(text, 80))).toEqual([
      'See the guide ‹g›, [1], a[i][j] and [x].[1]',
      '‹g› http://x.y T',
      '[1] http://z.y',
      '[1] Note.',
    ]);
  });
});

test('references stream the same at any chunking, and leave no stand-in', () => {
  const part = fc.constantFrom(
    ...[
      '[word][r]',
      '[r]',
      '![p][r]',
      'a[^n]',
      '\n\n[r]: /u\n',
      '\n[^n]: ',
      '\n',
      '\n\n',
      '\n|a|\n|-|\n|',
      '2*n*',
      '/__a__',
    ],
    ...['<b>', '</b>', '<summary>', '</summary>', '$x$', '`', '\n> [!NOTE]\n', '\n===\n', '\n\nfar'.repeat(17)],
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 20, size: 'max' }), fc.integer({ min: 8, max: 200 }), (parts, size) => {
      const rows = shownStreamed(parts.join(''), 40, size);
      expect(rows).toEqual(shownStreamed(parts.join(''), 40, 5));
      expect(rows.join('')).not.toMatch(/[\ufeff\u{100000}-\u{10ffff}]/u);
    }),
    { seed: 7, numRuns: 60 },
  );
});
