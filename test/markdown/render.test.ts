import { describe, expect, test } from 'vitest';
import { nestsTooDeep } from '../../src/markdown/find.ts';
import { link, paint } from '../../src/terminal/style.ts';
import { IMAGES, shown, styled } from './fake-drawings.ts';

describe('blocks', () => {
  test('blank rows separate blocks and never lead, trail or repeat', () => {
    expect(shown('\ufeff\n\n# One\r\ntwo\nthree\n\n\n\nFour\n===\n***\n\n', 5)).toEqual([
      'One',
      '',
      'two',
      'three',
      '',
      'Four',
      '',
      '─────',
    ]);
  });

  test('lists nest, count and hang', () => {
    expect(shown('1. one two three four five\n  - in\n1. next\n7. seven\n- [x] done\n- [ ] open', 22)).toEqual([
      '1. one two three four',
      '   five',
      '   • in',
      '2. next',
      '7. seven',
      '• [x] done',
      '• [ ] open',
    ]);
  });

  test('a quote keeps its bar over blank rows and lazy lines', () => {
    expect(shown('> a\nb\n>\n> > c\n\nd')).toEqual(['│ a', '│ b', '│', '│ │ c', '', 'd']);
  });

  test('code has nothing beside it, and keeps its spaces', () => {
    expect(shown('```sh\ncat <<E\n\n\t*a* $b$\nE\n```').slice(1, -1)).toEqual(['cat <<E', '', '    *a* $b$', 'E']);
  });

  test('a long comment stays a comment', () => {
    expect(styled(`\`\`\`js\n/*\n${'return\n'.repeat(50)}*/\n\`\`\``)).not.toContain(paint.magenta('return'));
  });

  test('a paragraph of any length wraps with no seam', () => {
    const rows = shown('**aaaa bbbb** $cccc$ dddd '.repeat(1000), 19, IMAGES);
    expect(rows).toEqual(Array(1000).fill('aaaa bbbb #### dddd'));
    expect(shown('漢字'.repeat(5000), 20)).toEqual(Array(1000).fill('漢字'.repeat(5)));
  });

  test('nesting past the limit is plain text', () => {
    expect(nestsTooDeep(`${'> '.repeat(64)}a`)).toBe(false);
    expect(nestsTooDeep(`\`\`\`\n${'> '.repeat(99)}a`)).toBe(false);
    expect(nestsTooDeep(`${'> '.repeat(65)}a`)).toBe(true);
    expect(nestsTooDeep(Array.from({ length: 70 }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n'))).toBe(true);
    for (const mark of ['>', '- ', '*', '[', '*a ', '!['])
      expect(shown(`${mark.repeat(20_000)}Z`).at(-1)).toContain('Z');
  });
});

describe('inline', () => {
  test('emphasis works beside CJK and across a line end', () => {
    expect(styled('**注意：**这是')).toBe(`${paint.bold('注意：')}这是`);
    expect(styled('是**“好”**的')).toBe(`是${paint.bold('“好”')}的`);
    expect(styled('*a\nb* ~~c~~ 1~2~3')).toBe(`${paint.italic('a\nb')} ${paint.strikethrough('c')} 1~2~3`);
  });

  test('a link shows its target, and only a safe one can be opened', () => {
    expect(shown('[a](https://b.c) <https://d.e> ![f](g.png)', 80)).toEqual([
      'a (https://b.c) https://d.e [image: f] (g.png)',
    ]);
    expect(styled('[a](https://b.c)')).toContain(link('https://b.c', 'https://b.c'));
    expect(styled('[a](javascript:x) <ssh://h>')).not.toContain('\x1b]8');
  });

  test('other HTML is text, and references bring back no control', () => {
    expect(styled('<u>a</u> &lt;&#65; &#27;[2J &#x100000;')).toBe('<u>a</u> <A [2J \ufffd');
  });
});

describe('tables', () => {
  const table = '| a | 名前 | n |\n|:-|:-:|-:|\n| one two three four | 太 | $|x|$ |\n| b<br>c | | 10 |';

  test('cells align and wrap', () => {
    expect(shown(table, 24, IMAGES)).toEqual([
      'a           │ 名前 │   n',
      '━━━━━━━━━━━━┿━━━━━━┿━━━━',
      'one two     │  太  │ ###',
      'three four  │      │',
      '────────────┼──────┼────',
      'b           │      │  10',
      'c           │      │',
    ]);
  });

  test('a cell may hold thousands of formulas', () => {
    expect(
      shown(`|a|\n|-|\n|*${'$x$,'.repeat(4090)}`, 40, IMAGES)
        .join('')
        .match(/#/g),
    ).toHaveLength(4090);
  });

  test('rows stack where columns cannot fit', () => {
    expect(shown(table, 14, IMAGES).slice(0, 5)).toEqual([
      'a: one two',
      'three four',
      '名前: 太',
      'n: ###',
      '─'.repeat(14),
    ]);
  });
});

describe('math', () => {
  test('a tall image sits on the baseline and moves with its punctuation', () => {
    expect(shown('漢 $\\frac12$ and then $abc$, so', 22, IMAGES)).toEqual([
      '   ^^^^^^^',
      '漢 ####### and then',
      '   _______',
      '###, so',
    ]);
  });

  test('a bullet stays on the line of text when an image rises above it', () => {
    expect(shown('- so $\\frac12$', 22, IMAGES)).toEqual(['     ^^^^^^^', '• so #######', '     _______']);
  });

  test('display math is centred in its container, with space around it', () => {
    expect(shown('> - so $$abcd$$. Then', 24, IMAGES)).toEqual(['│ • so', '│', '│           ####.', '│', '│   Then']);
  });

  test('a lone equals sign in a formula makes no heading', () => {
    const text = '$$\n\\begin{pmatrix}a&b\\\\c&d\\end{pmatrix}\n=\nM\n$$';
    expect(styled(text)).not.toContain('\x1b[1m');
    expect(shown(text).join('\n')).toMatch(/a +b.*\n(?:.*\n)?.*c +d/);
    expect(shown(text).join('\n')).toContain('= M');
  });

  test('without images, math is text and an unknown command is source', () => {
    expect(shown('$\\notamacro{x}$ and $x^2$')[0]).toMatch(/\\notamacro\{x\}.* and x²/);
  });
});
