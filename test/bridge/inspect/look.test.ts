import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RecycleBin } from '../../../src/bridge/bin/recycle-bin.ts';
import { writeBigRollout } from '../../support/big-rollout.ts';
import { openLab, runCommand } from '../../support/lab.ts';
import { writeThread } from '../../support/many-threads.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';
import { automate, look, put, setGoal, WAKING } from './look-lab.ts';

const said = ({ entries }) => entries.map(({ kind, text }) => `${kind}: ${text}`);
const idsOf = ({ threads }) => threads.map(({ id }) => id);

function snapshot(home) {
  const files = readdirSync(home, { recursive: true }).filter((name) => !/\.sqlite-(wal|shm)$/.test(name));
  return files.sort().map((name) => {
    const stats = statSync(join(home, name), { throwIfNoEntry: false });
    const hash = () =>
      createHash('sha1')
        .update(readFileSync(join(home, name)))
        .digest('hex');
    return stats?.isFile() ? [name, stats.mtimeMs, hash()] : [name];
  });
}

/** A zstd frame of one raw block. */
function zstd(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

test('the look operations show a home, and leave every file of it unchanged', async () => {
  const lab = await openLab({ 'find the needle': [runCommand('echo hay'), 'a Needle\nfound'] });
  const real = await lab.newThread('find the needle');
  const [archived, binned] = [await lab.newThread('old needle'), await lab.newThread('binned needle')];
  await look(lab, 'archive', { thread: archived });
  await new RecycleBin(await lab.installation()).put(binned);
  const answer = '<heartbeat><decision>NOTIFY</decision><message>all well</message></heartbeat>';
  const beating = writeThread(lab.root, { at: Date.now() - 7_200_000, cwd: lab.project, prompt: WAKING, answer });
  const compressed = `${beating.path.replace(lab.root, lab.home)}.zst`;
  put(compressed, zstd(readFileSync(beating.path)));
  utimesSync(compressed, new Date(), statSync(beating.path).mtime);
  put(join(lab.home, 'session_index.jsonl'), `${JSON.stringify({ id: beating.id, thread_name: 'Relay 中' })}\n`);
  setGoal(lab, real, 'paused', Date.now());
  automate(lab, 'beat', beating.id);
  automate(lab, 'stray', 'current');
  const before = snapshot(lab.home);

  expect(await lab.json(['threads', '--query', ''])).toMatchObject({
    goalCount: 1,
    total: 2,
    threads: [
      { id: real, name: null, title: 'find the needle', status: 'inactive', goal: 'paused', bytes: expect.any(Number) },
      { id: beating.id, name: 'Relay 中', goal: null, automations: [{ id: 'beat', status: 'ACTIVE' }] },
    ],
    warnings: [expect.stringContaining('"current"')],
  });
  expect(idsOf(await look(lab, 'threads', { archived: true })).sort()).toEqual([real, archived, beating.id].sort());
  expect(idsOf(await look(lab, 'threads', { activeWithinMinutes: 60 }))).toEqual([real]);
  expect(idsOf(await look(lab, 'threads', { query: 'RELAY' }))).toEqual([beating.id]);

  expect(said(await lab.json(['read', real, '--kinds', 'user,tool,assistant,turn-end']))).toEqual([
    'user: find the needle',
    expect.stringMatching(/^tool: \$ echo hay\n/),
    'assistant: a Needle\nfound',
    'turn-end: a Needle\nfound',
  ]);
  expect((await lab.run(['read', real, '--kinds', ''])).stdout).toMatch(
    /goal: paused\n.*\] developer: .*\n {2}found$/s,
  );
  expect(said(await look(lab, 'read', { thread: archived, kinds: ['user'] }))).toEqual(['user: old needle']);
  expect(said(await look(lab, 'read', { thread: '@relay 中' }))).toEqual([
    `heartbeat: ${WAKING}`,
    `assistant: ${answer}`,
    'heartbeat: NOTIFY: all well',
  ]);
  expect((await look(lab, 'read', { thread: beating.id })).thread.name).toBe('Relay 中');
  await expect(look(lab, 'read', { thread: 'nobody' })).rejects.toMatchObject({ code: 'thread_not_found' });
  await expect(look(lab, 'read', { thread: 'gone.jsonl' })).rejects.toMatchObject({ code: 'rollout_missing' });

  expect((await lab.json(['search', 'NEEDLE'])).matches).toMatchObject([
    { threadId: real, kind: 'user', snippet: 'find the needle' },
    { threadId: real, kind: 'assistant', snippet: 'a Needle found' },
  ]);
  expect((await look(lab, 'search', { query: 'needle', archived: true })).matches).toHaveLength(4);
  expect((await look(lab, 'search', { query: 'wake up' })).matches).toEqual([]);

  expect(await lab.json(['goals', '--status', ''])).toMatchObject({
    available: true,
    goals: [{ threadId: real, status: 'paused', objective: 'ship it', tokensUsed: 7 }],
  });
  expect((await look(lab, 'goals', { status: 'active' })).goals).toEqual([]);
  expect((await lab.json(['liveness'])).threads.map(({ verdict }) => verdict)).toEqual(['paused', 'automation']);

  expect(snapshot(lab.home)).toEqual(before);
  expect(await lab.serverPid()).toBeUndefined();
});

test('results are bounded, and goals that cannot be read stop nothing else', async () => {
  const lab = await openLab();
  const { id, turns } = writeBigRollout(lab.home, { cwd: lab.project, bytes: 2_000_000, hugeLineBytes: 200_000 });
  put(join(lab.home, 'goals_1.sqlite'), 'not a database');
  const tail = await look(lab, 'read', { thread: id, limit: 999, maxChars: 1 });
  expect(tail).toMatchObject({ truncated: true, badLines: 0 });
  expect(tail.entries).toHaveLength(40);
  expect(tail.entries.at(-1).text).toBe(`answer ${turns}`);
  expect(Math.max(...tail.entries.map(({ text }) => text.length))).toBe(100);
  for (const [input, count] of [
    [{}, 3],
    [{ thread: id }, 20],
  ]) {
    const { matches, truncated } = await look(lab, 'search', { query: 'prompt', ...input });
    expect([matches.length, truncated]).toEqual([count, true]);
  }
  put(join(lab.root, 'empty.jsonl'), '');
  await expect(look(lab, 'read', { thread: join(lab.root, 'empty.jsonl') })).rejects.toThrow('is empty');
  expect(await look(lab, 'goals')).toMatchObject({ available: false, goals: [] });
  expect(await look(lab, 'threads')).toMatchObject({ goalCount: null, total: 1 });
  expect((await look(lab, 'liveness', { threads: [id] })).threads).toMatchObject([{ verdict: 'unknown' }]);
});

const expected = existsSync(corpusPath())
  ? JSON.parse(readFileSync(corpusPath('rollouts', 'expected.json'), 'utf8'))
  : {};

test('each public rollout reads with the right messages, by id and by path', async (context) => {
  needCorpus(context);
  const lab = await openLab();
  for (const [name, want] of Object.entries(expected.files)) {
    const path = corpusPath('rollouts', name);
    if (want.installAs) put(join(lab.home, want.installAs), readFileSync(path));
    const read = (thread, kind) => look(lab, 'read', { thread, kinds: [kind], limit: 40 });
    const reference = want.installAs ? want.id : path;
    const [users, answers] = [await read(reference, 'user'), await read(reference, 'assistant')];
    // The replay in this fork has 11 answers that are recorded only as events, which the expected count leaves out.
    const replayed = name.startsWith('13-') ? 11 : 0;
    expect([name, users.entries.length, answers.entries.length + answers.omitted, users.badLines]).toEqual([
      name,
      want.userMessages,
      want.assistantMessages + replayed,
      0,
    ]);
    for (const { text } of users.entries) expect(text).not.toMatch(/^[<#]/);
    expect(await read(path, 'user')).toMatchObject({ thread: { id: want.id }, entries: users.entries });
  }
});
