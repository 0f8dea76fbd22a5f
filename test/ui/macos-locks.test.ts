import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockFolder } from '../../src/codex/locks.ts';
import { gate, openLab } from '../support/lab.ts';
import { standInMac } from '../support/stand-in-mac.ts';

test('on macOS, pages that follow a held thread leave lsof alone while it is written', async () => {
  const steps = ['one', 'two', 'three'];
  const gates = steps.map(() => gate());
  const lab = await openLab({
    work: steps.map((step, at) => async (reply) => {
      await gates[at].opened;
      await reply.call('exec_command', { cmd: `sleep 1; echo step-${step}` });
    }),
  });
  const conversation = await lab.conversation();
  await conversation.send('work');
  const { id } = conversation.state.get().thread;
  const mac = standInMac(lab.root);
  mac.setOpenFiles({ [join(lockFolder(lab.home), `${id}.lock`)]: await lab.serverPid() });
  const agents = lab.open(['agents'], { env: mac.env });
  const trajectory = lab.open(['trajectory', id], { env: mac.env });
  await Promise.all([agents.until('work'), trajectory.until(/following/)]);
  gates[0].open();
  await trajectory.until('step-one');

  const before = mac.calls('lsof').length;
  expect(before).toBeGreaterThan(0);
  for (const { open } of gates) open();
  await trajectory.until(/step-three[^]*done/);
  // The steps outlast two looks of each page. A slow machine may reach each page's safety net.
  expect(mac.calls('lsof').length - before).toBeLessThanOrEqual(2);
});
