// The files in failures/ are real output, with neutral paths, of Node 20.20.2, npm 11.19.1, Vitest 4.1.12, Jest 30.5.2,
// TypeScript 6.0.3, Python 3.11.7, pytest 9.0.3, cargo 1.95.0, Go 1.26.3, gcc 12.2.0, GNU Make 4.3 and OpenJDK 17.0.15.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureLines } from '../../src/thread/failure-lines.ts';

const outputOf = (name: string) => readFileSync(new URL(`failures/${name}.txt`, import.meta.url), 'utf8').split('\n');
const chosen = (lines: string[], most: number) =>
  failureLines(lines, most).map((index) => lines[index]?.trim().slice(0, 90));

test.for([
  [
    'cargo-build',
    [
      'error[E0425]: cannot find value `missing` in this scope',
      '--> src/lib.rs:13:9',
      '|         ^^^^^^^ not found in this scope',
      'error[E0308]: mismatched types',
      '--> src/lib.rs:12:18',
      'error: could not compile `shop` (lib) due to 2 previous errors; 2 warnings emitted',
    ],
  ],
  [
    'cargo-test',
    [
      '---- tests::adds stdout ----',
      "thread 'tests::adds' (10714) panicked at src/lib.rs:8:25:",
      'assertion `left == right` failed',
      'left: 6',
      'right: 5',
      'test result: FAILED. 2 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out; finished i',
    ],
  ],
  ['gcc', ['error.c:3:10: error: ‘count’ undeclared (first use in this function)', '3 |   return count + 1;']],
  [
    'go-build',
    [
      './show.go:3:8: "os" imported and not used',
      './show.go:6:2: declared and not used: x',
      './show.go:7:2: undefined: a',
      './show.go:8:2: undefined: b',
      './show.go:9:2: undefined: c',
      './show.go:10:8: not enough arguments in call to Total',
    ],
  ],
  [
    'go-panic',
    [
      '--- FAIL: TestFirst (0.00s)',
      'panic: runtime error: index out of range [0] with length 0 [recovered, repanicked]',
      '/home/me/project/shop.go:5',
    ],
  ],
  ['go-test', ['shop_test.go:9: Total(2, 3) = 6, want 5', '--- FAIL: TestTotal (0.00s)']],
  ['go-vet', ['show.go:5:27: fmt.Printf format %d has arg "a" of wrong type string']],
  ['java', ['Exception in thread "main" java.lang.NumberFormatException: For input string: "x"', 'at A.f(A.java:1)']],
  [
    'jest',
    [
      '● cart › adds tax',
      'expect(received).toBe(expected) // Object.is equality',
      'Expected: 120',
      'Received: 110',
      'at Object.toBe (test/a.test.js:3:109)',
      'Tests:       2 failed, 1 passed, 3 total',
    ],
  ],
  ['ld', ["error.c:(.text+0x5): undefined reference to `gone'"]],
  [
    'node-spec',
    [
      '✖ reads 250ms (1.420324ms)',
      'AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:',
      '15000000 !== 250',
      'at TestContext.<anonymous> (file:///home/me/project/test/parse.test.js:32:10)',
      'ℹ fail 1',
    ],
  ],
  [
    'node-tap-nested',
    [
      'not ok 3 - merges defaults',
      'Expected values to be strictly deep-equal:',
      '+   port: 80,',
      '-   port: 8080,',
      'TestContext.<anonymous> (file:///home/me/project/test/deep.js:6:40)',
      '# fail 2',
    ],
  ],
  [
    'node-tap',
    [
      'not ok 6 - reads 250ms',
      'Expected values to be strictly equal:',
      '15000000 !== 250',
      'TestContext.<anonymous> (file:///home/me/project/test/parse.test.js:32:10)',
      '# fail 1',
    ],
  ],
  ['node-uncaught', ['RangeError: not a duration: soon', 'at parse (file:///home/me/project/src/parse.js:18:11)']],
  ['not-found', ['sh: 1: eslintt: not found', '7']],
  ['npm-missing', ['npm error Missing script: "lint"']],
  [
    'pytest-import',
    [
      '_________________________ ERROR collecting test_imp.py _________________________',
      'test_imp.py:1: in <module>',
      'import nothing_here',
      "E   ModuleNotFoundError: No module named 'nothing_here'",
      '1 error in 0.82s',
    ],
  ],
  [
    'pytest',
    [
      '__________________________________ test_total __________________________________',
      '>       assert total(prices) == 3',
      'E       assert 2 == 3',
      'E        +  where 2 = total([1, 2])',
      'test_shop.py:7: AssertionError',
      '==================== 3 failed, 2 passed, 1 warning in 0.81s ====================',
    ],
  ],
  [
    'python',
    [
      'File "/home/me/project/main.py", line 3, in <module>',
      'File "/home/me/project/shop.py", line 5, in load',
      'return json.loads(text)',
      'json.decoder.JSONDecodeError: Expecting property name enclosed in double quotes: line 1 co',
    ],
  ],
  [
    'tsc',
    [
      "src/a.ts(2,40): error TS2322: Type 'string' is not assignable to type 'number'.",
      "src/a.ts(3,14): error TS2322: Type '(u: { name: number; }) => { name: number; }' is not as",
      "src/a.ts(4,23): error TS2339: Property 'nmae' does not exist on type 'User'.",
      "src/a.ts(5,19): error TS7006: Parameter 'x' implicitly has an 'any' type.",
      "src/a.ts(6,1): error TS2304: Cannot find name 'missing'.",
    ],
  ],
  [
    'unittest',
    [
      'FAIL: test_total (ut.T.test_total)',
      'File "/home/me/project/ut.py", line 5, in test_total',
      'self.assertEqual(shop.total([1, 2]), 3)',
      'AssertionError: 2 != 3',
      'FAILED (failures=1)',
    ],
  ],
  [
    'vitest',
    [
      'FAIL  test/cart.test.js > adds tax',
      'AssertionError: expected 110 to be 120 // Object.is equality',
      '- 120',
      '+ 110',
      '❯ test/cart.test.js:6:17',
      'Tests  3 failed | 2 passed (5)',
    ],
  ],
] as const)('tells why %s failed', ([name, lines]) => {
  expect(chosen(outputOf(name), 6)).toEqual(lines);
});

test.for([
  ['node-tap', /250ms\n15000000 !== 250\n/],
  ['node-spec', /250ms.*\n.*\n15000000 !== 250\n/],
  ['vitest', /adds tax\n.*expected 110 to be 120/],
  ['pytest', /test_total.*\nE +assert 2 == 3\n/],
  ['cargo-test', /'tests::adds'.*\n.*\nleft: 6\nright: 5$/],
] as const)('four lines of %s keep the name and the values', ([name, wanted]) => {
  expect(chosen(outputOf(name), 4).join('\n')).toMatch(wanted);
});

test('an error that was only logged does not hide the crash', () => {
  const logged = Array.from({ length: 9 }, () => 'error: no answer, trying again');
  expect(chosen([...logged, ...outputOf('node-uncaught')], 4)).toContain('RangeError: not a duration: soon');
});

test('output that fits is whole, and of unknown output the end is given', () => {
  expect(failureLines(['ok 1', '', 'warning: a', ' '], 2)).toEqual([0, 2]);
  expect(failureLines(['a', 'b', 'c', '', 'd', ''], 2)).toEqual([2, 4]);
  expect(failureLines(['cp: cannot stat a', 'b', 'c', 'd'], 2)).toEqual([0, 3]);
  expect(failureLines([], 6)).toEqual([]);
});

test('any mix of lines gives some, ascending, and none that is blank', () => {
  const line = fc.constantFrom(...['node-tap', 'pytest', 'cargo-build', 'go-test', 'npm-missing'].flatMap(outputOf));
  fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), fc.integer({ min: 1, max: 6 }), (lines, most) => {
      const indexes = failureLines(lines, most);
      expect(indexes).toEqual(lines.flatMap((text, index) => (text.trim() && indexes.includes(index) ? index : [])));
      expect(indexes.length).toBeLessThanOrEqual(most);
      expect(indexes.length > 0).toBe(lines.some((text) => text.trim()));
    }),
  );
});

test('finds the cause among 100,000 lines and lines of a megabyte', () => {
  const long = ['a', ' ', 'a.b:1', '_ ', '1 a, '].map((unit) => unit.repeat(1_000_000 / unit.length));
  const passed = Array.from({ length: 100_000 }, (_, n) => `ok ${n} - reports an error`);
  expect(chosen([...long, ...passed, ...outputOf('node-tap')], 6)).toContain('15000000 !== 250');
});
