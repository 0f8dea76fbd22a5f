import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { never, openLab } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';
import { SUBAGENT_CONFIG, SUBAGENT_TURNS, spawnTree } from '../../support/subagents.ts';
import { openAgents } from './open-agents.ts';

const rollouts = (lab, id) =>
  readdirSync(lab.home, { recursive: true })
    .map(String)
    .filter((path) => path.endsWith(`${id}.jsonl`));
const isArchived = (lab, id) => rollouts(lab, id).some((path) => path.startsWith('archived_sessions'));

test('families of both kinds go to the bin and the archive, and come back whole', async () => {
  const lab = await openLab({ ...SUBAGENT_TURNS }, SUBAGENT_CONFIG);
  const v1 = Object.values(await spawnTree(lab, 'v1'));
  const v2 = Object.values(await spawnTree(lab, 'v2'));
  const page = openAgents(lab);
  await page.until('All 6');
  expect(page.list()).toMatch(/○ v2 tree headless.*\n {2}└ ○ .*\n {4}└ ○ .*\n.*○ v1 tree.*\n {2}└ ○ .*\n {4}└ ○ /);

  // Editing keys remove nothing: neither on the list, nor the bin's own keys in a field.
  page.write(KEY.backspace.repeat(5), KEY.delete.repeat(5));
  for (const open of ['m', 'n', 'r', '/']) {
    await page.press(`${open}dab`, / › dab\n/);
    await page.press(`${[...'bbkae'].map(KEY.ctrl).join('')}D`, / › dD\n/);
    page.write(KEY.backspace.repeat(5), KEY.delete.repeat(5), KEY.ctrl('k'), KEY.ctrl('e'));
    await page.press(KEY.ctrl('c'), '? help');
  }
  await page.press('u', 'There is nothing to undo');
  expect(page.screen()).toMatch(/Archive 0 +Bin 0[^]*All 6/);

  await page.goTo('v2 tree');
  await page.press(KEY.ctrl('k'), /Bin 1[^]*All 3[^]*Moved “v2 tree” to the bin · u to undo/);
  expect(v2.map((id) => isArchived(lab, id))).toEqual([true, true, true]);
  await page.press('u', /Bin 0[^]*All 6[^]*Restored “v2 tree”/);
  await page.untilOn('v2 tree');

  await page.press(KEY.ctrl('e'), /Archive 3[^]*Archived “v2 tree”/);
  await page.press('d', /Archive 3 +Bin 1[^]*No tasks yet[^]*Moved “v1 tree”/);
  await page.press(KEY.ctrl('b'), /v1 tree \+2 subagents.*30 days left/);
  await page.press(KEY.enter, /The bin is empty[^]*Restored/);
  await page.press('v', /v2 tree.*\n {2}└ /);
  await page.press(KEY.enter, /The archive is empty[^]*Restored/);
  await page.press(KEY.escape, 'All 6');
  expect([...v1, ...v2].filter((id) => isArchived(lab, id))).toEqual([]);

  await page.press(`\x1b[H${' '.repeat(4)}`, 'clear 4 selected');
  await page.press('a', /Archive 6[^]*Archived 2 tasks/);
  await page.press('v', 'v1 tree');
  await page.goTo('v1 tree');
  await page.press('d', /Archive 3 +Bin 1[^]*Moved/);
  await page.press('b', '30 days left');
  await page.press('D', 'Delete “v1 tree” and 2 subagents for good?');
  await page.press(KEY.enter, 'Enter restore');
  expect(v1.flatMap((id) => rollouts(lab, id))).toHaveLength(3);
  await page.press('D', 'for good?');
  await page.press('y', /Bin 0[^]*Deleted “v1 tree” for good/);
  expect(v1.flatMap((id) => rollouts(lab, id))).toEqual([]);
  expect(v2.flatMap((id) => rollouts(lab, id))).toHaveLength(3);
});

test('a held thread, a missing rollout, an empty task and a fork are shown as such, and tidied safely', async () => {
  const lab = await openLab({ 'held one': () => never });
  const gone = await lab.newThread('gone one');
  rmSync(join(lab.home, rollouts(lab, gone)[0]));
  await lab.newThread('plain one');
  const holder = lab.codex(['exec', '--skip-git-repo-check', 'held one']);
  lab.onClose(() => holder.kill('SIGKILL') && holder);
  await expect.poll(() => lab.requests.length, { timeout: 30_000 }).toBe(3);
  await lab.conversation();

  const page = openAgents(lab);
  await page.until(/Ready 1.*Held 1/);
  await page.until(/◐ held one.*\n +Open in another process/);
  expect(page.list()).toMatch(/gone one.*\n +Its history file is missing/);

  await page.goTo('held one');
  await page.press('x', /■ Another Codex process/);
  await page.press('d', /■ .*(held|another|process)/i);
  expect(page.screen()).toMatch(/Bin 0[^]*Held 1/);

  await page.goTo('gone one');
  await page.press('d', /Bin 1[^]*All 3[^]*Moved “gone one”/);
  await page.goTo('Empty task');
  await page.press('d', /Bin 2[^]*All 2[^]*Moved “Empty task”/);
  await page.press('u', /Bin 1[^]*All 3[^]*Restored “Empty task”/);

  await page.goTo('plain one');
  await page.press('f', 'Forked “plain one”');
  await page.untilOn(' fork');
  await page.press(`r${KEY.ctrl('u')}分岐 two${KEY.enter}`, /›.*分岐 two fork/);
  await page.press('p', /Pinned 1.*\n›.*分岐 two/);
  await page.press('p', (screen) => !screen.includes('Pinned'));
  await page.untilOn('分岐 two');
});
