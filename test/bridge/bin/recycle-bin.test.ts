import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { archiveThread, unarchiveThread } from '../../../src/bridge/bin/archive.ts';
import { Records } from '../../../src/bridge/bin/records.ts';
import { RecycleBin } from '../../../src/bridge/bin/recycle-bin.ts';
import { readCatalog } from '../../../src/codex/catalog.ts';
import { withEngine } from '../../../src/codex/server.ts';
import { never } from '../../support/lab.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';
import { spawnTree } from '../../support/subagents.ts';
import { DAY, openBinLab } from './bin-lab.ts';

const ids = (entries) => entries.map(({ id }) => id).sort();

test.for(['v1', 'v2'])('a %s tree comes back as it was, and only what was binned expires', async (kind) => {
  const { lab, bin, clock, outside, places } = await openBinLab();
  const { root, child, grandchild } = await spawnTree(lab, kind);
  const tree = [root, child, grandchild];

  await outside('archive', child);
  await outside('unarchive', grandchild);
  expect((await bin.put(root)).members).toEqual(tree);
  expect(places(...tree)).toEqual(['archived', 'archived', 'archived']);
  await expect(bin.restore(child)).rejects.toThrow(`Name its task, ${root}`);
  await bin.restore(root);
  expect(places(...tree)).toEqual(['listed', 'archived', 'listed']);

  await bin.put(root);
  clock.days = 31;
  expect(await bin.refresh()).toMatchObject([{ blocked: expect.stringContaining(`subagent ${child}`) }]);
  await expect(bin.delete(root)).rejects.toMatchObject({ code: 'subagent_kept' });
  await bin.restore(root);
  await outside('unarchive', child);

  const inner = await bin.put(child);
  await bin.put(root);
  await bin.restore(root);
  expect(await bin.refresh()).toEqual([inner]);
  expect(places(...tree)).toEqual(['listed', 'archived', 'archived']);

  clock.days += 10;
  await bin.put(root);
  clock.days += 21;
  expect(await bin.refresh()).toMatchObject([{ id: root, members: [root] }]);
  expect(places(...tree)).toEqual(['archived', 'gone', 'gone']);
  clock.days += 10;
  expect(await bin.refresh()).toEqual([]);
  expect(places(root)).toEqual(['gone']);
});

test('the 30 days start at the binning; a change cancels them, but a search or compression does not', async () => {
  const { lab, installation, bin, clock, outside, places, entryOf } = await openBinLab();
  const all = [];
  for (let made = 0; made < 8; made++) all.push(await lab.newThread('a task'));
  const [old, redone, renamed, written, kept, back, missing, early] = all;
  const longAgo = new Date(Date.now() - 90 * DAY);
  utimesSync(entryOf(old).path, longAgo, longAgo);
  rmSync(entryOf(missing).path);
  for (const id of all) {
    clock.days = id === early ? -400 : 0;
    await bin.put(id);
  }

  await outside('unarchive', redone);
  await outside('archive', redone);
  const rename = { id: renamed, thread_name: 'wanted', updated_at: new Date().toISOString() };
  appendFileSync(join(lab.home, 'session_index.jsonl'), `${JSON.stringify(rename)}\n`);
  appendFileSync(entryOf(written).path, '\n');
  await archiveThread(installation, kept);
  await unarchiveThread(installation, back);
  await outside('list', undefined, { archived: true, searchTerm: 'task', sourceKinds: ['exec'] });
  await withEngine(installation, (client) => client.call('rollout/compress', undefined));
  await expect.poll(() => existsSync(entryOf(old).path.replace(/\.zst$/, ''))).toBe(false);

  clock.days = 29;
  expect(ids(await bin.refresh())).toEqual(expect.arrayContaining([old, missing, early]));
  expect(places(...all)).not.toContain('gone');
  clock.days = 31;
  expect(ids(await bin.refresh())).toEqual([early]);
  expect(places(old, missing, back)).toEqual(['gone', 'gone', 'listed']);
  expect(places(redone, renamed, written, kept, early)).toEqual(Array(5).fill('archived'));
});

test('a compressed thread is binned and restored, and a fork or a bad record holds up its deletion', async () => {
  const { lab, installation, bin, clock, outside, places, entryOf } = await openBinLab();
  const id = await lab.newThread('a task');
  const { path } = entryOf(id);
  utimesSync(path, 1e9, 1e9);
  await withEngine(installation, (client) => client.call('rollout/compress', undefined));
  await expect.poll(() => existsSync(path)).toBe(false);
  await bin.put(id);
  await bin.restore(id);
  expect(places(id)).toEqual(['listed']);

  const fork = (await outside('fork', id)).thread.id;
  await bin.put(id);
  clock.days = 31;
  expect(await bin.refresh()).toMatchObject([{ id, blocked: expect.stringContaining('A fork still needs') }]);
  await outside('delete', fork);

  const file = join(new Records(installation).folder, `${id}.json`);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const whole = readFileSync(file, 'utf8');
  const edited = (fields) => JSON.stringify({ ...JSON.parse(whole), ...fields });
  const edits = [{ members: [] }, { expiresAt: 0 }, { codexHome: '/elsewhere' }, { formatVersion: 2 }];
  for (const text of ['', 'null', whole.slice(0, 90), ...edits.map(edited)]) {
    writeFileSync(file, text);
    expect(await bin.refresh()).toMatchObject([{ id, unreadable: true, blocked: expect.stringContaining(file) }]);
    await expect(bin.delete(id)).rejects.toMatchObject({ code: 'bin_record_unusable' });
    expect(readFileSync(file, 'utf8')).toBe(text);
  }
  await expect(bin.restore(id)).rejects.toMatchObject({ code: 'bin_record_newer' });
  expect(new RecycleBin({ ...installation, home: lab.project }).entries()).toEqual([]);

  writeFileSync(file, whole);
  expect(await bin.refresh()).toEqual([]);
  expect(places(id)).toEqual(['gone']);
});

test('running work is named first, a held thread is refused, and an empty task comes back', async () => {
  const { lab, installation, bin, outside, places } = await openBinLab({ wait: () => never });
  const { root, child } = await spawnTree(lab, 'v1');
  await outside('resume', root);
  const input = [{ type: 'text', text: 'wait', text_elements: [] }];
  await withEngine(installation, (client) => client.call('turn/start', { threadId: root, input }));
  await expect.poll(() => lab.requests.at(-1).prompt).toBe('wait');
  const { agentName } = readCatalog(lab.home).find(({ id }) => id === child);
  const refusal = { code: 'would_stop', message: expect.stringMatching(`"v1 tree".*"${agentName}"`) };
  await expect(bin.put(root)).rejects.toMatchObject(refusal);
  await expect(archiveThread(installation, root)).rejects.toMatchObject(refusal);
  expect(bin.entries()).toEqual([]);
  const entry = await bin.put(root, { stopRunning: true });
  expect(await bin.refresh()).toEqual([entry]);
  await bin.delete(root);
  expect(places(root, child)).toEqual(['gone', 'gone']);

  const held = await lab.newThread('a task');
  const before = lab.requests.length;
  const holder = lab.codex(['exec', '--skip-git-repo-check', 'resume', held, 'wait']);
  lab.onClose(() => holder.kill('SIGKILL') && holder);
  await expect.poll(() => lab.requests.length).toBeGreaterThan(before);
  await expect(bin.put(held)).rejects.toMatchObject({ code: 'thread_held' });
  expect([bin.entries(), places(held)]).toEqual([[], ['listed']]);

  const empty = (await outside('start', undefined, { cwd: lab.project })).thread.id;
  const binned = await bin.put(empty);
  expect(binned).toMatchObject({ title: '', cwd: lab.project });
  expect(await bin.refresh()).toEqual([binned]);
  await bin.restore(empty);
  expect((await outside('resume', empty)).thread).toMatchObject({ id: empty, turns: [] });
});

test('windows take turns, and one that is killed lets go', async () => {
  const { lab, installation, bin, places } = await openBinLab();
  const id = await lab.newThread('a task');
  const script = `
    import { withLock } from ${JSON.stringify(new URL('../../../src/bridge/lock.ts', import.meta.url).href)};
    await withLock(process.argv[1], {}, () => new Promise(() => { console.log('held'); process.stdin.resume(); }));`;
  const { folder } = new Records(installation);
  const holder = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, folder]);
  lab.onClose(() => holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');

  const puts = Promise.all([bin.put(id), new RecycleBin(installation).put(id)]);
  await lab.serverPid();
  expect(bin.entries()).toEqual([]);
  holder.kill('SIGKILL');
  const [first, second] = await puts;
  expect(second).toEqual(first);

  const [restored, deleted] = await Promise.allSettled([bin.restore(id), bin.delete(id)]);
  expect([restored.status, deleted.status].sort()).toEqual(['fulfilled', 'rejected']);
  expect(places(id)).toEqual([restored.status === 'fulfilled' ? 'listed' : 'gone']);
});

test('old rollouts that were copied in go as a family, and a child that arrives later cancels the expiry', async (context) => {
  needCorpus(context);
  const { lab, bin, clock, places } = await openBinLab();
  const folder = join(lab.home, 'sessions/2026/04/23');
  mkdirSync(folder, { recursive: true });
  const copyIn = (name) => {
    const source = corpusPath('rollouts', `${name}.jsonl`);
    const { id } = JSON.parse(readFileSync(source, 'utf8').split('\n')[0]).payload;
    copyFileSync(source, join(folder, `rollout-2026-04-23T10-00-00-${id}.jsonl`));
    return id;
  };
  const family = ['10-v0.123-parent', '11-v0.123-child-a'].map(copyIn);
  const [parent] = family;
  expect((await bin.put(parent)).members).toEqual(family);
  family.push(copyIn('12-v0.123-child-b'));
  clock.days = 31;
  expect(await bin.refresh()).toEqual([]);
  expect(places(...family)).toEqual(['archived', 'archived', 'listed']);

  await unarchiveThread(await lab.installation(), parent);
  await bin.put(parent);
  await bin.restore(parent);
  expect(places(...family)).toEqual(['listed', 'listed', 'listed']);
  await bin.put(parent);
  await bin.delete(parent);
  expect(places(...family)).toEqual(['gone', 'gone', 'gone']);
});
