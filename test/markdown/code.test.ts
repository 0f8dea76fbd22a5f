import { expect, test } from 'vitest';
import { highlight } from '../../src/markdown/code.ts';
import { paint } from '../../src/terminal/style.ts';

test.each(['python', 'py', '.PY'])('%s names a language', (language) => {
  expect(highlight('return 1', language)).toEqual([`${paint.magenta('return')} ${paint.cyan('1')}`]);
});

test('each line closes its own styles', () => {
  expect(highlight('/* a\nb */', 'c')).toEqual([paint.dim('/* a'), paint.dim('b */')]);
});

test.each([undefined, 'nonesuch', 'constructor', '__proto__'])('%s leaves code plain', (language) => {
  expect(highlight('if\n\tx', language)).toEqual(['if', '    x']);
});
