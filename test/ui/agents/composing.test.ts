import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { never, openLab, sayInParts } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';
import { openAgents } from './open-agents.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

/** Makes the project a repository, and gives a count of its tasks' worktrees. */
function makeRepository(lab, setUp) {
  const git = (...args) => execFileSync('git', args, { cwd: lab.project, env: lab.env, encoding: 'utf8' });
  git('init', '-q');
  git('-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-q', '--allow-empty', '-m', 'Begin');
  if (setUp) {
    mkdirSync(lab.env.CODEXY_HOME, { recursive: true });
    writeFileSync(join(lab.env.CODEXY_HOME, 'settings.toml'), `worktreeSetup = '${setUp}'\n`);
  }
  return () => git('worktree', 'list').match(/\[codexy\//g)?.length ?? 0;
}

test('a task and a reply have files, images, history, a model and plan mode', async () => {
  const lab = await openLab();
  writeFileSync(join(lab.project, 'walrus.ts'), '');
  writeFileSync(join(lab.project, 'shot.png'), PNG, 'base64');
  const page = openAgents(lab);
  await page.until('No tasks yet');
  await page.press('n', 'New task in');
  await page.press(`/compact${KEY.enter}`, /There is no command \/compact here[^]* › \/compact/);
  await page.press(`${KEY.ctrl('u')}/model gpt-5.4 high${KEY.enter}`, /\n +gpt-5.4 high/);
  await page.press(`/plan${KEY.enter}`, 'plan mode · gpt-5.4');
  await page.press('read @walr', '▸ walrus.ts');
  await page.press(KEY.tab, '› read walrus.ts');
  await page.press('\x1b[200~shot.png\x1b[201~', '[Image #1]');
  await page.press(KEY.enter, 'echo: ');
  const { body } = lab.requests.at(-1);
  expect(body).toMatchObject({ model: 'gpt-5.4', reasoning: { effort: 'high' } });
  expect(JSON.stringify(body.input)).toMatch(/Plan Mode[^]*input_image/);

  await page.press('m', 'Reply to');
  await page.press(KEY.up, ' › read walrus.ts');
  await page.press(`${KEY.down}/model${KEY.enter}`, 'gpt-5.4 (current)');
  await page.press(KEY.escape, ' › Your message');
  await page.press(`/model gpt-5.5 low${KEY.enter}`, 'gpt-5.5 low');
  await page.press(`/plan think again${KEY.enter}`, 'echo: think again');
  expect(lab.requests.at(-1).body).toMatchObject({ model: 'gpt-5.5', reasoning: { effort: 'low' } });
});

test('a worktree is suggested beside a working task, and attempts each get one', async () => {
  const lab = await openLab({ slow: sayInParts('thinking\n\n', never) });
  const worktrees = makeRepository(lab);
  const page = openAgents(lab);
  await page.until('No tasks yet');
  await page.press(`nslow${KEY.enter}`, /Working 1/);
  await page.press('n', 'Another task is working in this folder');
  await page.press(`apart${KEY.ctrl('o')}`, 'in a new worktree');
  await page.press(KEY.enter, /echo: apart[^]*Started the task on codexy\/apart-/);
  expect(JSON.stringify(lab.requests.at(-1).body.input)).toMatch(/<cwd>[^<]*\/apart-\w+\/project</);

  await page.press(`n/attempts 9${KEY.enter}`, 'There can be 2 to 8 attempts');
  await page.press(`${KEY.ctrl('u')}/attempts gpt-5.5 gpt-5.4${KEY.enter}`, '2 attempts');
  await page.press(`twice${KEY.enter}`, 'Started 2 attempts');
  const models = () => lab.requests.filter(({ prompt }) => prompt === 'twice').map(({ body }) => body.model);
  await expect.poll(() => models().sort()).toEqual(['gpt-5.4', 'gpt-5.5']);
  expect(worktrees()).toBe(3);
});

test('trust comes before a worktree, and the draft outlasts a set-up that fails or is cancelled', async () => {
  const lab = await openLab({}, { projects: {} });
  const [began, gate] = ['began', 'gate'].map((name) => join(dirname(lab.project), name));
  const worktrees = makeRepository(lab, `touch ${began}; until [ -e ${gate} ]; do sleep 0.05; done; echo broke; false`);
  const page = openAgents(lab);
  await page.until('No tasks yet');
  await page.press(`n${KEY.ctrl('o')}build it${KEY.enter}`, 'Do you trust ~/project?');
  await page.press('n', 'No thread was started');
  expect(worktrees()).toBe(0);

  await page.press('n', /› build it[^]*in a new worktree/);
  await page.press(KEY.enter, 'Do you trust');
  await page.press('y', 'Preparing a worktree for “build it”');
  await page.press('c', 'Ask Codex');
  await page.press(KEY.left, 'Preparing a worktree');
  writeFileSync(gate, '');
  await page.until(/set-up command failed[^]*broke/);
  await page.press('n', / › build it *\n *in a new worktree/);

  for (const path of [began, gate]) rmSync(path);
  await page.press(KEY.enter, 'Preparing a worktree');
  await expect.poll(() => existsSync(began)).toBe(true);
  page.write('q');
  await page.exited;
  expect(worktrees()).toBe(0);
  const again = openAgents(lab);
  await again.until('No tasks yet');
  await again.press('n', ' › build it');
});
