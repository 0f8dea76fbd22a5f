import { expect, test } from 'vitest';
import { withEngine } from '../../src/codex/server.ts';
import { openLab } from '../support/lab.ts';

test('a shell bins, restores and archives with no server left, and stock Codex resumes the thread', async () => {
  const lab = await openLab();
  const installation = await lab.installation();
  const withoutEngine = { env: { CODEX_BIN: '/no/such/codex' } };
  const id = await lab.newThread('remember the walrus');
  const name = '海象\u2028notes';
  await withEngine(installation, (client) => client.call('thread/name/set', { threadId: id, name }));
  expect((await lab.run(['bin', 'list'], withoutEngine)).stdout).toBe('The bin is empty.');

  expect((await lab.run(['bin', 'put', name])).stdout).toContain('30 days left');
  const { entries } = await lab.json(['bin', 'list'], withoutEngine);
  expect(entries).toMatchObject([{ id, name, members: [id], blocked: null }]);
  expect(Date.parse(entries[0].expiresAt) - Date.parse(entries[0].binnedAt)).toBe(30 * 86_400_000);
  expect((await lab.json(['bin', 'delete', id])).error.code).toBe('not_confirmed');
  expect(await lab.json(['bin', 'restore', name])).toEqual({ id });
  expect((await lab.json(['bin', 'delete', id, '--yes'])).error.code).toBe('not_in_bin');

  const resumed = await lab.codex(['exec', '--json', '--skip-git-repo-check', 'resume', id, 'and now?']);
  expect(JSON.parse(resumed.stdout.split('\n')[0]).thread_id).toBe(id);
  expect(JSON.stringify(lab.requests.at(-1).body.input)).toMatch(/echo: remember the walrus.*and now\?/);
  const { thread } = await withEngine(installation, (client) => client.call('thread/read', { threadId: id }));
  expect(thread.name).toBe(name);

  await lab.run(['archive', id]);
  expect((await lab.json(['threads'])).total).toBe(0);
  await lab.run(['unarchive', id]);
  expect((await lab.json(['threads'])).total).toBe(1);
  await lab.run(['bin', 'put', id]);
  expect(await lab.json(['bin', 'delete', id, '--yes'])).toEqual({ id });
  expect((await lab.json(['bin', 'put', id])).error.code).toBe('thread_not_found');
  expect(await lab.serverPid()).toBeUndefined();
});
