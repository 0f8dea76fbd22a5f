import { expect, test } from 'vitest';
import { withSetting } from '../../src/setup/install/edit-settings.ts';

test.for([
  ['', '/a "b" $&', 'executable = "/a \\"b\\" $&"\n'],
  ["# Mine\r\nexecutable='x' # why\r\n", '/a', '# Mine\r\nexecutable = "/a" # why\r\n'],
  ['[env]\r\nexecutable = "x"\r\n', '/a', 'executable = "/a"\r\n[env]\r\nexecutable = "x"\r\n'],
  ['executable = "x"\n# Mine\n', undefined, '# Mine\n'],
  ['[env]\nexecutable = "x"\n', undefined, '[env]\nexecutable = "x"\n'],
])('one setting changes in %j, and nothing else does', ([before, value, after]) => {
  expect(withSetting(before, 'executable', value)).toBe(after);
});

test('a setting that spans lines is refused', () => {
  expect(() => withSetting('executable = """\nx"""\n', 'executable', '/a')).toThrow('Write it on one line');
});
