import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

test('the demo shows math, a command, a patch and an approval, rewinds its turn, and leaves nothing behind', async () => {
  const lab = await openLab();
  const demo = lab.open(['demo'], { cols: 80, rows: 24 });
  await demo.until(/the model's words are scripted[^]*Giving you a moment to read \([5-9]s/);
  await demo.until('Run this command?');
  demo.write('y');
  await demo.until(/That ends the script[^]*ready/);
  const history = demo.history();
  expect(history).toMatch(
    /Explored[^]*expected 1\.772454, got 1\.49[^]*Edited gauss\.sh[^]*you approved[^]*2 of 2 done[^]*The check passes[^]*√π/,
  );

  demo.submit('/rewind 1');
  await demo.until(/restore gauss\.sh[^]*1\. The conversation and the files/);
  demo.write(KEY.enter);
  await demo.until(/Restored 1 file[^]*› The check/);
  demo.write(KEY.ctrl('c'));
  demo.submit('!grep limit= gauss.sh');
  await demo.until(/limit=1\n[^]*ready/);

  demo.write(KEY.ctrl('d'));
  expect((await demo.exited).exitCode).toBe(0);
  expect(readdirSync(lab.env.CODEXY_HOME).filter((name) => name !== 'cache')).toEqual([]);
  expect(readdirSync(lab.home)).toEqual(['config.toml']);
  await expect
    .poll(async () => (await execa('ps', ['axeww'])).stdout.includes(`${lab.env.CODEXY_HOME}/demo-`))
    .toBe(false);
});
