import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownHome } from '../../../src/base/paths.ts';
import { stopServer } from '../../../src/codex/server.ts';
import { openLab } from '../../support/lab.ts';
import { openAgents } from './open-agents.ts';

test("an empty page says how to see the official client's threads, only on the installer's home", async () => {
  const lab = await openLab();
  const shared = openAgents(lab);
  await shared.until('No tasks yet');
  expect(shared.screen()).not.toContain('--shared');

  const home = ownHome(lab.env);
  cpSync(join(lab.home, 'config.toml'), join(home, 'config.toml'));
  lab.onClose(() => stopServer(home));
  lab.configure(`codexHome = ${JSON.stringify(home)}`);
  await openAgents(lab).until(/No tasks yet[^]*a Codex home of its own[^]*npm run setup -- --shared/);
});
