// A code-mode turn as people meet it: `openLab({ ...CODE_MODE_TURNS }, CODE_MODE_CONFIG)`, then `runCodeMode(lab)`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listRollouts } from '../../src/codex/rollouts/files.ts';
import { childrenOf, SUBAGENT_MODELS } from './subagents.ts';

export const CODE_MODE_CONFIG = { model: SUBAGENT_MODELS.v2, sandbox_mode: 'danger-full-access' };
export const CODE_MODE_PROMPT = 'The variance test fails. Find out why, fix it, and have the fix reviewed.';
const CODE_MODE_ANSWER = String.raw`The test failed because **variance** divided by $n$. The sample variance is

$$s^2 = \frac{1}{n-1}\sum_{i=1}^{n}(x_i - \bar{x})^2$$

- ${'`stats.js`'} now divides by $n-1$, and the test passes.
- Both reviewers agree.`;

const FILES = {
  'stats.js': `const sum = (xs) => xs.reduce((a, b) => a + b, 0);
exports.variance = (xs) => {
  const mean = sum(xs) / xs.length;
  return sum(xs.map((x) => (x - mean) ** 2)) / xs.length;
};
`,
  'test.js': `const got = require('./stats.js').variance([2, 4, 6]);
console.log(got === 4 ? 'ok: variance' : 'FAIL: expected 4, got ' + got);
process.exitCode = got === 4 ? 0 : 1;
`,
  'package.json': '{ "name": "stats", "type": "commonjs", "scripts": { "test": "node test.js" } }\n',
};

const EXPLORE = `const run = (cmd) => tools.exec_command({ cmd, login: false });
const results = await Promise.all([
  run("sleep 0.2; cat stats.js"),
  run("sleep 0.1; cat package.json"),
  run("node test.js"),
]);
for (const { output } of results) text(output);
`;

const FIX = `await tools.apply_patch(\`*** Begin Patch
*** Update File: stats.js
@@
   const mean = sum(xs) / xs.length;
-  return sum(xs.map((x) => (x - mean) ** 2)) / xs.length;
+  return sum(xs.map((x) => (x - mean) ** 2)) / (xs.length - 1);
*** End Patch\`);
text((await tools.exec_command({ cmd: "node test.js", login: false })).output);
`;

const PACE = { gapMs: 15 };
const spawn = (name, message) => (reply) =>
  reply.call('spawn_agent', { message, task_name: name, fork_turns: 'none' }, 'collaboration');
const taskOf = (name) => `Message Type: NEW_TASK\nTask name: /root/${name}\nSender: /root\nPayload:\n`;

const STEPS = [
  async (reply) => {
    await reply.think('**Reading the code**\n\nRun the test and read the module at the same time.', PACE);
    await reply.say('I will read the module and run the test.', PACE);
    reply.callCustom('exec', EXPLORE);
  },
  async (reply) => {
    await reply.think('**Finding the cause**\n\nIt divides by $n$, where the test expects $n-1$.', PACE);
    reply.callCustom('exec', FIX);
  },
  async (reply) => {
    await reply.say('The test passes. Two reviewers will look at the change.', PACE);
    spawn('math', 'Check the formula in stats.js.')(reply);
  },
  spawn('style', 'Check the style of stats.js.'),
  (reply) => reply.call('wait_agent', {}, 'collaboration'),
  (reply) => reply.say(CODE_MODE_ANSWER, PACE),
];

/** A subagent's answer reaches the model as the latest prompt, so the turn's progress is counted over its whole input. */
const nextStep = (reply, { body }) => {
  const done = body.input.filter(({ type }) => type?.endsWith('_call_output')).length;
  return STEPS[Math.min(done, STEPS.length - 1)](reply);
};

const REVIEWS = { math: 'The formula is right for $n > 1$.', style: 'The style matches the rest of the file.' };

export const CODE_MODE_TURNS = Object.fromEntries([
  [CODE_MODE_PROMPT, STEPS],
  ...Object.entries(REVIEWS).flatMap(([name, verdict]) => [
    [
      taskOf(name),
      [
        (reply) => reply.callCustom('exec', 'text((await tools.exec_command({ cmd: "cat stats.js" })).output);'),
        (reply) => reply.say(verdict, PACE),
      ],
    ],
    [
      `Message Type: FINAL_ANSWER\nTask name: /root\nSender: /root/${name}\nPayload:\n${verdict}`,
      STEPS.map(() => nextStep),
    ],
  ]),
]);

export function writeCodeModeProject(lab) {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(lab.project, name), text);
}

/** Runs the turn headless, and gives the thread's `{ id, path, children }`. */
export async function runCodeMode(lab) {
  writeCodeModeProject(lab);
  const id = await lab.newThread(CODE_MODE_PROMPT);
  const { path } = listRollouts(lab.home).find(({ threadId }) => threadId === id);
  return { id, path, children: childrenOf(lab, id) };
}
