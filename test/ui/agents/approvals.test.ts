import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyPatch, askToRun, openLab } from '../../support/lab.ts';
import { SUBAGENT_CONFIG, SUBAGENT_MODELS, spawnV1 } from '../../support/subagents.ts';
import { openAgents } from './open-agents.ts';

test('the smallest page approves a patch, names a waiting subagent before binning it, and outlives the server', async () => {
  const lab = await openLab(
    { patch: applyPatch('*** Add File: a.txt\n+hello'), ask: askToRun('touch b'), tree: spawnV1('ask') },
    { ...SUBAGENT_CONFIG, model: SUBAGENT_MODELS.v1, sandbox_mode: 'read-only', approval_policy: 'on-request' },
  );
  const page = openAgents(lab, { cols: 60, rows: 15 });
  await page.until('n new');
  await page.press('npatch\r', 'y approve');
  await page.press('y', '• done');
  expect(readFileSync(join(lab.project, 'a.txt'), 'utf8')).toBe('hello\n');

  await page.press('ntree\r', 'Asks to run touch b');
  await page.until('› ● tree');
  const subagent = () => /└ ◆ (\p{Lu}\p{L}+)/u.exec(page.screen())?.[1];
  await page.until(() => subagent() !== undefined);
  const name = subagent();
  await page.press('d', 'y stop it');
  expect(page.screen().replace(/\s+/g, ' ')).toContain(
    `the work of "tree", "${name}". Its subagents go with it: "${name}".`,
  );
  await page.press('y', 'Moved “tree”');
  await page.press('u', 'Restored “tree”');

  process.kill(await lab.serverPid(), 'SIGKILL');
  await page.until('Ctrl+R reconnect');
  page.write('\x12');
  await page.untilGone('Ctrl+R reconnect');
  await page.press('magain\r', 'echo: again');
});
