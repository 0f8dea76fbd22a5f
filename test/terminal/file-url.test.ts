import { expect, test } from 'vitest';
import { fileUrl } from '../../src/terminal/file-url.ts';

test.each([
  [{}, undefined, 'file:///p/a.py'],
  [{ line: 12 }, undefined, 'file:///p/a.py#12'],
  [{ line: 12, column: 5 }, undefined, 'file:///p/a.py#12:5'],
  [{ column: 5 }, undefined, 'file:///p/a.py'],
  [{ line: 12, column: 5 }, 'vscode', 'vscode://file/p/a.py:12:5'],
  [{}, 'zed', 'zed://file/p/a.py'],
  [{ line: 12 }, 'idea', 'idea://open?file=/p/a.py&line=12'],
  [{ line: 12, column: 5 }, 'textmate', 'txmt://open?url=file:///p/a.py&line=12&column=5'],
  [{}, 'e://go?line={line}&file={path}', 'e://go?line=1&file=/p/a.py'],
  [{ line: 3 }, 'https://e.test{path}#L{line}', 'https://e.test/p/a.py#L3'],
])('%j in %s is %s', (at, editor, url) => {
  expect(fileUrl('/p/a.py', at, editor)).toBe(url);
});

test('nothing in a path can end it or pass for a placeholder', () => {
  expect(fileUrl('/é b#?&%:{line}\x1b', { line: 2 }, 'idea')).toBe(
    'idea://open?file=/%C3%A9%20b%23%3F%26%25%3A%7Bline%7D%1B&line=2',
  );
});

test('a document that is not text opens in its own program', () => {
  expect(fileUrl('/p/a.PDF', {}, 'vscode')).toBe('file:///p/a.PDF');
});
