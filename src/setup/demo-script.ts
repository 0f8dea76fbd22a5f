import { setTimeout as sleep } from 'node:timers/promises';
import { DEMO_TASKS } from './demo-tasks.ts';
import type { ModelReply, Script } from './scripted-model.ts';

const PACE = { chunk: 8, gapMs: 25 };
/** The first is long enough to read what the demo is, before that scrolls away. */
const PAUSE_MS = { first: 7000, between: 700 };

export const DEMO_PROMPT = 'The check of the Gaussian integral fails. Find out why, and fix it.';

const BELL = Array.from({ length: 121 }, (_, step) => {
  const x = step / 20 - 3;
  return `${20 + step * 3.5},${(140 - 120 * Math.exp(-x * x)).toFixed(1)}`;
}).join(' ');

/** The project that the demo works on. */
export const DEMO_FILES = {
  'bell.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="460" height="160">
  <polygon points="${BELL}" fill="#3b9edd" fill-opacity="0.3"/>
  <polyline points="${BELL}" fill="none" stroke="#3b9edd" stroke-width="2.5"/>
  <path d="M10 140H450M160 140V96M300 140V96" stroke="#8c8c8c" stroke-width="1.5"/>
</svg>
`,
  'gauss.sh': `#!/bin/sh
# The area under exp(-x^2), by the rectangle rule.
step=0.001; limit=1
awk -v h=$step -v l=$limit 'BEGIN { for (x = -l; x < l; x += h) sum += exp(-x * x) * h; printf "%.6f", sum }'
`,
  'check.sh': `#!/bin/sh
area=$(sh gauss.sh)
for name in 'prints a number' 'is positive' 'is below 2' 'has six decimals'; do echo "ok    $name"; done
if [ "$area" = 1.772454 ]; then echo 'ok    equals sqrt(pi)'; exit 0; fi
echo 'FAIL  equals sqrt(pi)'
echo "      expected 1.772454, got $area"
for name in 'is the same twice' 'needs no network' 'ends in a second'; do echo "ok    $name"; done
exit 1
`,
};

const CAUSE = String.raw`It integrates $e^{-x^2}$ only over $|x| \le 1$, and so misses the tails. Past $|x| = 6$ they are below $10^{-16}$.

![The bell curve, cut at ±1](bell.svg)`;

const PATCH = `*** Begin Patch
*** Update File: gauss.sh
@@
-step=0.001; limit=1
+step=0.001; limit=6
*** End Patch`;

const FENCE = '```';

const ENDING = String.raw`[gauss.sh](gauss.sh:3) now covers the tails. The exact value comes from the square, in polar coordinates:

$$
I^2 = \iint_{\mathbb{R}^2} e^{-(x^2+y^2)}\,dx\,dy = \int_0^{2\pi}\!\!\int_0^{\infty} e^{-r^2}\,r\,dr\,d\theta = \pi \quad\Longrightarrow\quad I = \sqrt{\pi}
$$

${FENCE}mermaid
flowchart LR
  A[gauss.sh] -- area --> B[check.sh] -- compares --> C[√π]
${FENCE}

That ends the script. Type some Markdown or math, such as ${'`$e^{i\\pi} = -1$`'}, and it comes back typeset. Esc twice rewinds this turn, with its edit.`;

function plan(reply: ModelReply, done: number): void {
  const steps = ['Reproduce the failure', 'Fix it and check again'].map((step, at) => ({
    step,
    status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
  }));
  reply.call('update_plan', { plan: steps });
}

/** Each step of the demo's turn, which makes one call. `outputs` is what the earlier ones were answered. */
const STEPS: ((reply: ModelReply, outputs: readonly string[]) => void | Promise<void>)[] = [
  async (reply) => {
    await reply.think('**Giving you a moment to read**');
    await sleep(PAUSE_MS.first, undefined, { ref: false });
    await reply.think('**Reading the project**');
    plan(reply, 0);
  },
  (reply) => reply.call('exec_command', { cmd: 'cat gauss.sh check.sh; grep -n limit *.sh' }),
  async (reply) => {
    await reply.think('**Running the check**');
    await sleep(PAUSE_MS.between);
    reply.call('exec_command', { cmd: 'sh check.sh' });
  },
  (reply) => plan(reply, 1),
  async (reply) => {
    await reply.think('**Widening the interval**');
    await sleep(PAUSE_MS.between);
    await reply.say(CAUSE, PACE);
    reply.callCustom('apply_patch', PATCH);
  },
  (reply) =>
    reply.call('exec_command', {
      cmd: 'sh check.sh',
      sandbox_permissions: 'require_escalated',
      justification: 'This shows how an approval looks. It only runs the check.',
    }),
  (reply, outputs) => plan(reply, hasPassed(outputs) ? 2 : 1),
  (reply, outputs) => reply.say(`${hasPassed(outputs) ? 'The check passes:' : 'Left unchecked:'} ${ENDING}`, PACE),
];

const hasPassed = (outputs: readonly string[]) => outputs.some((output) => /^ok +equals/m.test(output));

export const demoScript: Script = async ({ prompt, toolOutputs }, reply) => {
  const step = (prompt === DEMO_PROMPT ? STEPS : DEMO_TASKS[prompt]?.steps)?.[toolOutputs.length];
  await (step ? step(reply, toolOutputs) : reply.say(`The scripted model repeats you:\n\n${prompt}`, PACE));
};
