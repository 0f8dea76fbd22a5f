import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { expectWorkingDemo } from '../support/demo.ts';
import { openLab } from '../support/lab.ts';

test('the demo shows math, a command, a patch and an approval, rewinds its turn, and leaves nothing behind', async () => {
  const lab = await openLab();
  await expectWorkingDemo(lab.open(['demo'], { cols: 80, rows: 24 }));
  expect(readdirSync(lab.env.CODEXY_HOME).filter((name) => name !== 'cache')).toEqual([]);
  expect(readdirSync(lab.home)).toEqual(['config.toml']);
  await expect
    .poll(async () => (await execa('ps', ['axeww'])).stdout.includes(`${lab.env.CODEXY_HOME}/demo-`))
    .toBe(false);
});
