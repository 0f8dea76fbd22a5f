import { expect } from 'vitest';
import { KEY } from './pty-terminal.ts';

/** Watches the demo to its end, rewinds its turn and quits. */
export async function expectWorkingDemo(demo) {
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
}
