import { expect, test } from 'vitest';
import { scriptOf } from '../../src/codex/shell-words.ts';

test.for([
  [`/bin/bash -lc 'echo "a b"'`, 'echo "a b"'],
  [`/bin/zsh -lc "echo 'it'\\"s\\""`, `echo 'it'"s"`],
  // Only a system shell is left out: what a project calls `bash` could do anything.
  [`./bash -lc 'ls'`, `./bash -lc 'ls'`],
  [`/bin/bash -lc 'ls' extra`, `/bin/bash -lc 'ls' extra`],
  [`echo 'unclosed`, `echo 'unclosed`],
])('%s shows as %s', ([command, shown]) => {
  expect(scriptOf(command)).toBe(shown);
});
