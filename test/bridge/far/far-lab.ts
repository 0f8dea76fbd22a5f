import { existsSync } from 'node:fs';
import { poll } from '../../../src/base/poll.ts';
import { openLab } from '../../support/lab.ts';
import { needPrograms } from '../../support/needs.ts';
import { openSshd, SSHD } from '../../support/sshd.ts';

/** Two labs. In `near`'s settings, `far` is the host `box`. */
export async function openFarLab(context, turns = {}, given?) {
  needPrograms(context, 'ssh', ...(existsSync(SSHD) ? [] : ['sshd']));
  const [near, far] = [await openLab(), given ?? (await openLab(turns))];
  const ssh = await openSshd(near.root, far);
  near.env.PATH = ssh.PATH;
  near.configure(`[hosts.box]\nssh = "box"\ncwd = ${JSON.stringify(far.project)}`);
  // A `serve` must not outlive the home that it works in.
  far.onClose(() => {
    ssh.close();
    return poll(() => ssh.processes().length === 0, { everyMs: 20, forMs: 15_000 });
  });
  return { near, far, ssh };
}

export const stepper = (window) => (keys, wanted) => {
  window.write(keys);
  return window.until(wanted);
};
