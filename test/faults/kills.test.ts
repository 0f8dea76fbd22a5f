import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Records } from '../../src/bridge/bin/records.ts';
import { findHolders } from '../../src/codex/locks.ts';
import { connectServer } from '../../src/codex/server.ts';
import { openBinLab } from '../bridge/bin/bin-lab.ts';
import { openRunLab, waitMs } from '../bridge/runs/run-lab.ts';
import { inline, openMedia, scratchFolder, watchedTex } from '../media/open-media.ts';
import { never, openLab, sayInParts } from '../support/lab.ts';
import { needTex } from '../support/needs.ts';
import { KEY } from '../support/pty-terminal.ts';
import { spawnTree } from '../support/subagents.ts';
import { expectCause, moments, putBack, strikeDuring } from './fault-lab.ts';

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It ended before its moment.
  }
}

const heard = (lab) => JSON.stringify(lab.requests.at(-1).body.input);

test('the text of a message outlives a server that is killed as it leaves, and a draft a window that is killed', async () => {
  const lab = await openLab();
  let chat = lab.open(['hello']);
  await chat.until(/echo: hello[^]*ready/);
  const { id } = (await lab.json(['threads'])).threads[0];
  const sent = [];
  for (const moment of moments(2, 60)) {
    const pid = await lab.serverPid();
    const message = `message ${sent.length}`;
    sent.push(message);
    chat.submit(message);
    await sleep(moment);
    kill(pid);
    await chat.until('offline');
    await chat.until(new RegExp(`› ${message}\n[^]*ready`));
    // A message that Codex had not yet recorded is back in the composer.
    const isBack = chat.screen().includes(`─\n› ${message}`);
    expectCause(chat.history(), isBack ? /The server stopped before Codex read the message/ : /─ › Ask Codex/);
    if (!isBack) continue;
    chat.write(KEY.enter);
    await chat.until(new RegExp(`echo: ${message}\n[^]*ready`));
  }

  const drafts = join(lab.env.CODEXY_HOME, 'drafts');
  const isSaved = (text) => readdirSync(drafts).some((name) => readFileSync(join(drafts, name), 'utf8').includes(text));
  chat.write('my draft');
  await expect.poll(() => isSaved('my draft')).toBe(true);
  for (const moment of moments(2, 4)) {
    chat.write('+');
    await strikeDuring(chat.exited, drafts, moment, () => chat.child.kill('SIGKILL'));
    chat = lab.open(['resume', id]);
    await chat.until(/─\n› my draft\+*\n.*ready/);
  }
  chat.write(KEY.enter);
  await chat.until('echo: my draft');
  expect(heard(lab)).toContain('echo: hello');
  const shown = chat.history().match(/^› message \d/gm) ?? [];
  expect(shown).toEqual([...new Set(shown)]);
  // Codex announces a message a moment before it writes it. The window warns of that loss, and Up has the text.
  chat.write(KEY.up);
  for (const message of sent.toReversed()) {
    chat.write(KEY.up);
    await chat.until(`─\n› ${message}\n`);
  }
});

test('a family is never left archived without its record, whoever is killed while it moves', async () => {
  const { lab, bin, installation, places } = await openBinLab();
  const family = Object.values(await spawnTree(lab, 'v1'));
  const [root] = family;
  const { folder } = new Records(installation);
  await bin.put(root);
  await bin.restore(root);

  async function recover() {
    // The server finishes a call whose sender has died, before it answers the next one on that thread.
    const client = await connectServer(installation);
    await client.call('thread/read', { threadId: root }).finally(() => client.close());
    if ((await bin.refresh()).length === 0) expect(places(...family)).not.toContain('archived');
    await bin.put(root).catch((error) => putBack(error).then(() => bin.put(root)));
    expect(places(...family)).toEqual(['archived', 'archived', 'archived']);
    await bin.restore(root);
    expect(places(...family)).toEqual(['listed', 'listed', 'listed']);
  }
  for (const verb of ['put', 'restore']) {
    for (const moment of moments(3, 60)) {
      if (verb === 'restore') await bin.put(root);
      await strikeDuring(lab.run(['bin', verb, root]), folder, moment);
      await recover();
    }
    if (verb === 'restore') await bin.put(root);
    const pid = await lab.serverPid();
    const { failed, stderr } = await strikeDuring(lab.run(['bin', verb, root]), folder, moments(1, 30)[0], () =>
      kill(pid),
    );
    expectCause(stderr, failed ? /The Codex server stopped/ : /^$/);
    await recover();
  }
  expect((await lab.run(['read', root])).stdout).toContain('v1 tree');
});

test('a killed send leaves no run without a record, and a killed run leaves its thread whole', async () => {
  const lab = await openRunLab({ hang: sayInParts('Working', never) });
  const { threadId } = await lab.send({ message: 'the walrus', waitMs });
  for (const [index, moment] of moments(5, 15).entries())
    await strikeDuring(lab.run(['send', `orphan ${index}`]), lab.store.folder, moment);
  const runs = await Promise.all(lab.store.list().map(({ runId }) => lab.show({ runId, follow: true })));

  for (const moment of moments(2, 200)) {
    const { runId } = await lab.send({ message: 'hang', thread: threadId });
    await sleep(moment);
    kill(lab.store.read(runId).process.pid);
    const run = await lab.show({ runId, follow: true });
    expect(run).toMatchObject({ status: 'failed', threadId, error: 'The Codex process ended before its turn did.' });
    await expect.poll(async () => (await findHolders(lab.home))?.has(threadId)).toBeFalsy();
  }
  expect((await lab.send({ message: 'and now?', thread: threadId, waitMs })).finalMessage).toBe('echo: and now?');
  expect(heard(lab)).toContain('echo: the walrus');

  const answered = lab.requests.map(({ prompt }) => `echo: ${prompt}`).filter((text) => text.includes('orphan'));
  expect(runs.map(({ finalMessage }) => finalMessage).sort()).toEqual([...answered.sort(), 'echo: the walrus']);
});

test('formulas are drawn although TeX is killed, and the next ones by TeX again', async (context) => {
  needTex(context);
  const folder = scratchFolder();
  const { PATH, pids } = watchedTex(folder);
  const { media } = openMedia(folder, { env: { PATH } });
  await media.outcome(inline('x'));
  for (const [round, moment] of moments(4, 40).entries()) {
    const outcomes = Promise.all([1, 2, 3].map((power) => media.outcome(inline(`x_${round}^${power}`))));
    await sleep(moment);
    kill(pids().at(-1));
    for (const { engine, reason } of await outcomes) {
      expect(engine).not.toBe('text');
      expect([null, 'pdflatex was killed.']).toContain(reason);
    }
  }
  expect((await media.outcome(inline('y'))).engine).toBe('pdflatex');
});
