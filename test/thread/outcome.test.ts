import { expect, test } from 'vitest';
import { foundNothing, looksAt, standingFailures } from '../../src/thread/outcome.ts';

const ran = (command, exitCode, output = '') => ({
  kind: 'command',
  command,
  exitCode,
  output,
  state: exitCode ? 'failed' : 'completed',
});

test.for([
  ['rg needle src', '', true],
  ['git log 2>&1 | grep "a|b"', '', true],
  ['cat a && rg needle a && cat b', 'hay', true],
  ['cat gone && rg needle a', 'cat: gone: No such file or directory', false],
  ['sh t.sh > out.log 2>&1 && grep -c PASS out.log', '', false],
  ['npm test', '', false],
])('exit 1 of `%s` with %j means no match: %s', ([command, output, isSo]) => {
  expect(foundNothing(ran(command, 1, output))).toBe(isSo);
});

test('a chain is folded only when each of its looks is known to have been made', () => {
  const folded = (...given) => looksAt(ran(...given))?.map(({ kind }) => kind);
  expect(folded('cat a && rg needle a', 1, 'hay')).toEqual(['read', 'search']);
  expect(folded('rg needle a && rg hay a', 1)).toBeUndefined();
  expect(folded('cat gone; cat a', 0, 'cat: gone: No such file or directory\nhay')).toBeUndefined();
});

test.for([
  ['npm test', 'npm  test 2>&1', false],
  ['pytest tests/a.py -k slow', 'pytest', false],
  ['make test', 'make', true],
  ['sh ok.sh && sh t.sh', 'sh ok.sh', true],
  ['pytest', 'pytest tests/a.py', true],
])('the failure of `%s` still stands after `%s` passes: %s', ([failed, passed, stands]) => {
  expect(standingFailures({ state: 'completed', items: [ran(failed, 1), ran(passed, 0)] })).toHaveLength(
    Number(stands),
  );
});
