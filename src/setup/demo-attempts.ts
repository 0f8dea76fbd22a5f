// The demo's repository, in which one prompt is attempted twice.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createWorktree } from '../bridge/worktrees/create.ts';
import type { Installation } from '../codex/installation.ts';
import { Git } from '../workspace/git.ts';
import type { ModelReply } from './scripted-model.ts';

export const ATTEMPTED_PROMPT = 'Fix the median of an even count';

const FILES = {
  'median.sh': `#!/bin/sh
# Prints the median of the numbers on standard input, one to a line.
sort -n | awk '
  { values[NR] = $1 }
  END {
    middle = int((NR + 1) / 2)
    print values[middle]
  }
'
`,
  'check.sh': `#!/bin/sh
median() { printf '%s\\n' "$@" | sh median.sh; }
[ "$(median 3 1 2)" = 2 ] || { echo 'FAIL  an odd count'; exit 1; }
`,
};
const CONFIG = {
  'user.name': 'Demo',
  'user.email': 'demo@example.com',
  'commit.gpgSign': 'false',
  'core.hooksPath': '/dev/null',
};

const RIGHT = '    if (NR % 2) print values[middle]\n+    else print (values[middle] + values[middle + 1]) / 2';
const WRONG = '    print (values[middle] + values[middle + 1]) / 2';
let attempted = 0;

const patchOf = (fix: string) => `*** Begin Patch
*** Update File: median.sh
@@
-    print values[middle]
+${fix}
*** Update File: check.sh
@@
 [ "$(median 3 1 2)" = 2 ] || { echo 'FAIL  an odd count'; exit 1; }
+[ "$(median 4 1 3 2)" = 2.5 ] || { echo 'FAIL  an even count'; exit 1; }
*** End Patch`;

export const ATTEMPT_STEPS = [
  (reply: ModelReply) => reply.callCustom('apply_patch', patchOf(attempted++ % 2 ? WRONG : RIGHT)),
  (reply: ModelReply) => reply.call('exec_command', { cmd: 'sh check.sh' }),
  (reply: ModelReply) =>
    reply.say(
      'An even count now gives the mean of its two middle values. On the agents page, A compares the attempts, R reviews this one and L lands it.',
    ),
];

/** Gives the folder of each attempt. */
export async function makeAttempts(installation: Installation, root: string): Promise<string[]> {
  const cwd = join(root, 'stats');
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  const git = new Git(cwd, installation.env);
  const settings = Object.entries(CONFIG).map((setting) => ['config', ...setting]);
  for (const args of [['init', '-b', 'main'], ...settings, ['add', '--all'], ['commit', '-m', 'Add the median']])
    await git.run(args);
  const make = async () =>
    (await createWorktree(installation, { cwd, prompt: ATTEMPTED_PROMPT, attempts: 'demo' })).cwd;
  return [await make(), await make()];
}
