import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

test('the demo shows math, a command, a patch and an approval, and leaves nothing behind', async () => {
  const lab = await openLab();
  const demo = lab.open(['demo']);
  await demo.until('Run this command?');
  demo.write('y');
  await demo.until(/That ends the script[^]*ready/);
  const history = demo.history();
  expect(history).toContain("the model's words are scripted");
  expect(history).toMatch(
    /I = √π[^]*Ran sh gauss\.sh[^]*Edited gauss\.sh[^]*integral 1\.772454 {3}sqrt\(pi\) 1\.772454/,
  );

  demo.write(KEY.ctrl('d'));
  expect((await demo.exited).exitCode).toBe(0);
  expect(readdirSync(lab.env.CODEXY_HOME).filter((name) => name !== 'cache')).toEqual([]);
  expect(readdirSync(lab.home)).toEqual(['config.toml']);
  await expect
    .poll(async () => (await execa('ps', ['axeww'])).stdout.includes(`${lab.env.CODEXY_HOME}/demo-`))
    .toBe(false);
});
