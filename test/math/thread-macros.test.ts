import { expect, test } from 'vitest';
import { mayUseMacros } from '../../src/thread/formulas.ts';
import { openLab } from '../support/lab.ts';

const { raw } = String;

test('a math fence may use the macros of earlier turns, and plain code may not', () => {
  const uses = (text) => mayUseMacros([{ items: [{ kind: 'assistant', text }] }] as never);
  expect(['```math\n\\K\n```', '```tex\n\\K\n```'].map(uses)).toEqual([true, false]);
});

test('a preview and the inspector have the macros of their own thread alone', async () => {
  const lab = await openLab({ define: [raw`$\newcommand{\K}{\mathbb{R}}$ Noted.`], use: [raw`Work over $\K$.`] });
  await lab.newThread('use');
  const thread = await lab.newThread('define');
  await lab.codex(['exec', '--skip-git-repo-check', 'resume', thread, 'use']);
  const agents = lab.open(['agents']);
  await agents.until(/• Work over ℝ\./);
  agents.write('\x1b[B');
  await agents.until(/• Work over \\K\./);
  expect(agents.screen()).not.toContain('• Work over ℝ');
  await agents.close();
  const trajectory = lab.open(['trajectory', thread]);
  await trajectory.until(/Work over/);
  trajectory.write('\r');
  await trajectory.until(/Work over ℝ\./);
});
