import { DEMO_TASKS } from './demo-tasks.ts';
import type { ModelReply, Script } from './scripted-model.ts';

const PACE = { chunk: 8, gapMs: 12 };

export const DEMO_PROMPT = 'Why is the Gaussian integral √π? Check it numerically.';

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
awk 'BEGIN {
  step = 0.001; limit = 1
  for (x = -limit; x < limit; x += step) sum += exp(-x * x) * step
  printf "integral %.6f   sqrt(pi) %.6f\\n", sum, sqrt(atan2(0, -1))
}'
`,
};

const PROOF = String.raw`Call it $I = \int_{-\infty}^{\infty} e^{-x^2}\,dx$. Its square is an integral over the plane, and in polar coordinates $r^2 = x^2 + y^2$ that one is elementary:

$$
I^2 = \iint_{\mathbb{R}^2} e^{-(x^2+y^2)}\,dx\,dy = \int_0^{2\pi}\!\!\int_0^{\infty} e^{-r^2}\,r\,dr\,d\theta = 2\pi\cdot\frac{1}{2} = \pi .
$$

So $I = \sqrt{\pi}$. Now the script.`;

const PATCH = `*** Begin Patch
*** Update File: gauss.sh
@@
-  step = 0.001; limit = 1
+  step = 0.001; limit = 6
*** End Patch`;

const ENDING = String.raw`The same idea gives the normal density in $n$ dimensions, for a covariance $\Sigma \succ 0$:

$$
p(\mathbf{x}) = \frac{1}{\sqrt{(2\pi)^n \det\Sigma}} \exp\!\left(-\tfrac12\,\mathbf{x}^\top \Sigma^{-1} \mathbf{x}\right), \qquad \Sigma = \begin{pmatrix} \sigma_1^2 & \rho\sigma_1\sigma_2 \\ \rho\sigma_1\sigma_2 & \sigma_2^2 \end{pmatrix}
$$

That ends the script. Type some Markdown or math, such as ${'`$e^{i\\pi} = -1$`'}, and it comes back typeset.`;

/** Each step of the demo's turn. `last` is what the previous step's tool answered. */
const STEPS: ((reply: ModelReply, last: string) => Promise<void>)[] = [
  async (reply) => {
    await reply.think('Square the integral, then run the script in the project.', PACE);
    await reply.say(PROOF, PACE);
    reply.call('exec_command', { cmd: 'sh gauss.sh' });
  },
  async (reply) => {
    await reply.say(
      'It stops at $|x| = 1$ and so misses the tails. At $|x| = 6$ the rest is below $10^{-16}$.\n\n![The bell curve, cut at ±1](bell.svg)',
      PACE,
    );
    reply.callCustom('apply_patch', PATCH);
  },
  async (reply) => {
    reply.call('exec_command', {
      cmd: 'sh gauss.sh | tee result.txt',
      sandbox_permissions: 'require_escalated',
      justification: 'This shows how an approval looks. It writes only in the throw-away folder.',
    });
  },
  (reply, last) => reply.say(`${/integral \d/.test(last) ? 'Now they agree.' : 'Left unchecked.'} ${ENDING}`, PACE),
];

export const demoScript: Script = async ({ prompt, toolOutputs }, reply) => {
  const step = (prompt === DEMO_PROMPT ? STEPS : DEMO_TASKS[prompt]?.steps)?.[toolOutputs.length];
  await (step
    ? step(reply, toolOutputs.at(-1) ?? '')
    : reply.say(`The scripted model repeats you:\n\n${prompt}`, PACE));
};
