// Eight codexy processes on one home at once.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { History } from '../../src/ui/chat/composer/history.ts';
import { watchedTex } from '../media/open-media.ts';
import { openLab } from '../support/lab.ts';
import { needTex } from '../support/needs.ts';
import { EIGHT, together } from './fault-lab.ts';

const numbered = (word) => EIGHT.map((n) => `${word} ${n}`);
const sorted = (list, field) => list.map((each) => each[field]).sort();

async function serversStartedBy(chats) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'args=']);
  const parents = chats.map(({ child }) => child.pid);
  const rows = stdout.split('\n').filter((row) => row.includes('app-server --listen'));
  return rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .flatMap(([pid, parent]) => (parents.includes(parent) ? pid : []));
}

test('chats that all find no server end up on one, and each keeps its thread, history and draft', async () => {
  const lab = await openLab();
  const chats = EIGHT.map(() => lab.open());
  await together(async (n) => {
    await chats[n].until('ready');
    chats[n].submit(`prompt ${n}`);
    await chats[n].until(new RegExp(`echo: prompt ${n}[^]*ready`));
    chats[n].write(`draft ${n}`);
    await chats[n].until(`› draft ${n}`);
  });
  const server = await lab.serverPid();
  await expect.poll(() => serversStartedBy(chats)).toEqual([server]);
  await together((n) => chats[n].close());

  expect(sorted(lab.requests, 'prompt')).toEqual(numbered('prompt'));
  expect(new History(lab.env).entries().sort()).toEqual(numbered('prompt'));
  const folder = join(lab.env.CODEXY_HOME, 'drafts');
  const drafts = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  expect(sorted(drafts, 'text')).toEqual(numbered('draft'));
  const ids = chats.map((chat) => /codexy resume (\S+)/.exec(chat.screen())[1]);
  expect(sorted((await lab.json(['threads'])).threads, 'id')).toEqual(ids.toSorted());

  // Of eight windows on one thread, one takes its draft.
  const again = EIGHT.map(() => lab.open(['resume', ids[3]]));
  await together((n) => again[n].until(/echo: prompt 3[^]*ready/));
  expect(again.flatMap((chat) => chat.screen().match(/› draft \d/g) ?? [])).toEqual(['› draft 3']);
  expect(await lab.serverPid()).toBe(server);
});

test('sends and bin actions on a new home each take effect once', async () => {
  const lab = await openLab();
  const runs = await together((n) => lab.json(['send', `prompt ${n}`, '--wait-ms', '80000']));
  expect(runs).toMatchObject(numbered('echo: prompt').map((finalMessage) => ({ status: 'completed', finalMessage })));
  expect(sorted(lab.requests, 'prompt')).toEqual(numbered('prompt'));
  expect(sorted((await lab.json(['run'])).runs, 'runId')).toEqual(sorted(runs, 'runId'));

  // Two processes go for each of four threads.
  const ids = runs.map(({ threadId }) => threadId);
  const puts = await together((n) => lab.json(['bin', 'put', ids[n % 4]]));
  expect(puts).toMatchObject(EIGHT.map((n) => ({ id: ids[n % 4] })));
  expect(sorted((await lab.json(['bin', 'list'])).entries, 'id')).toEqual(ids.slice(0, 4).sort());

  const moves = await together((n) => lab.json(['bin', n < 4 ? 'restore' : 'put', ids[n]]));
  expect(moves).toMatchObject(ids.map((id) => ({ id })));
  expect(sorted((await lab.json(['bin', 'list'])).entries, 'id')).toEqual(ids.slice(4).sort());
  expect(sorted((await lab.json(['threads'])).threads, 'id')).toEqual(ids.slice(0, 4).sort());
  expect(await lab.serverPid()).toBeUndefined();
});

test('renders that fill one empty formula cache all draw what a later one reads from it', async (context) => {
  needTex(context);
  const lab = await openLab();
  const render = (input, env) => lab.run(['render'], { input, env: { CODEXY_IMAGES: 'iterm2', ...env } });
  const documents = EIGHT.map((n) => `$\\alpha+\\beta$ and $x_${n}$`);
  const drawn = await together((n) => render(documents[n]));
  for (const { stdout, stderr } of drawn) expect([stdout.match(/1337;File=/g)?.length, stderr]).toEqual([2, '']);
  const tex = watchedTex(lab.root);
  const cached = await render(documents.join('\n'), { PATH: tex.PATH });
  expect(cached.stdout).toBe(drawn.map(({ stdout }) => stdout).join('\n'));
  expect(tex.pids()).toEqual([]);
});
