import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Records } from '../../src/bridge/bin/records.ts';
import { RecycleBin } from '../../src/bridge/bin/recycle-bin.ts';
import { openRunLab, waitMs } from '../bridge/runs/run-lab.ts';
import { CODEXY, never, openLab, sayInParts } from '../support/lab.ts';
import { expectCause, keptFile, mountSmallDisk } from './fault-lab.ts';

test('a full or read-only home is named, and keeps its records, a piped message and a draft', async (context) => {
  const lab = await openLab({ hang: sayInParts('Working', never) });
  const enter = await mountSmallDisk(context, lab);
  const env = { ...lab.env, TMPDIR: lab.root };
  const inside = (args, input = '') =>
    execa('nsenter', [...enter, ...args], { env, extendEnv: false, reject: false, input });
  const shell = (script) => inside(['sh', '-c', script]);
  const codexy = (args, input?) => inside([process.execPath, CODEXY, ...args], input);
  const json = async (...args) => JSON.parse((await codexy([...args, '--json'])).stdout);
  // The server starts outside, since its open log would keep the disk from turning read-only.
  await lab.conversation();
  const [binned, listed] = [await lab.newThread('binned'), await lab.newThread('listed')];
  const [{ runId }] = await Promise.all([json('send', 'hang'), codexy(['bin', 'put', binned])]);
  const chat = lab.openProgram('nsenter', [...enter, process.execPath, CODEXY], { cols: 200 });
  await chat.until('ready');

  async function expectRefusals(cause) {
    const refused = await Promise.all([
      codexy(['send'], 'piped in'),
      codexy(['bin', 'put', listed]),
      codexy(['bin', 'restore', binned]),
    ]);
    for (const { stderr } of refused)
      expectCause(stderr, new RegExp(`^codexy cannot keep .* in ${lab.env.CODEXY_HOME}.*${cause}`));
    expect(readFileSync(keptFile(refused[0].stderr), 'utf8')).toBe('piped in');
    expect((await json('bin', 'list')).entries).toMatchObject([{ id: binned, blocked: null }]);
    chat.write('draft ');
    await chat.until(new RegExp(`cannot keep your draft.*${cause}`));
  }
  await shell('cat /dev/zero > "$CODEXY_HOME/filler"');
  await expectRefusals('no space left on device');
  const doctor = ['env', 'CODEXY_RICH_MEDIA=0', `CODEX_BIN=${lab.root}/none`, process.execPath, CODEXY, 'doctor'];
  expectCause(
    (await inside([...doctor, '--codex-home', lab.env.CODEXY_HOME])).stdout,
    /fail settings .*\(no space left on device\).*fail home .*\(no space left on device\).*Failed: settings/,
  );
  expectCause((await codexy(['cancel', runId])).stderr, /no space left on device.*was stopped all the same/);
  expect((await shell('rm "$CODEXY_HOME/filler" && mount -o remount,ro "$CODEXY_HOME"')).stderr).toBe('');
  expect((await json('run')).runs).toMatchObject([{ runId, status: 'failed' }]);
  await expectRefusals('read-only file system');

  const agents = lab.openProgram('nsenter', [...enter, process.execPath, CODEXY, 'agents'], { cols: 200 });
  await agents.until('listed');
  agents.write('m');
  await agents.until('Enter send');
  agents.write('a reply');
  await agents.until('cannot keep your draft');
  agents.write(' goes on');
  await agents.until(/cannot keep your draft.*read-only file system[^]*a reply goes on/);

  chat.write('\r');
  await chat.until('echo: draft draft');
  chat.write('my only copy');
  await chat.until('› my only copy');
  await chat.close();
  expectCause(chat.history(), /could not be saved, so here it is: my only copy/);
  const { threads } = await lab.json(['threads']);
  expect(threads.map(({ id }) => id)).toContain(listed);
});

test('damaged lock files are made anew, and a file in place of a folder is named', async () => {
  const lab = await openRunLab();
  const { threadId } = await lab.send({ message: 'first', waitMs });
  const bin = new RecycleBin(lab.installation);
  await bin.put(threadId);
  for (const { folder } of [lab.store, new Records(lab.installation)])
    writeFileSync(join(folder, 'lock'), 'not a database '.repeat(500));
  await bin.restore(threadId);
  expect((await lab.send({ message: 'second', thread: threadId, waitMs })).finalMessage).toBe('echo: second');

  const env = { CODEXY_HOME: join(lab.root, 'damaged'), TMPDIR: lab.root };
  mkdirSync(env.CODEXY_HOME);
  const names = ['bin', 'cache', 'checkpoints', 'drafts', 'history', 'inbox', 'logs', 'runs'];
  for (const name of names) writeFileSync(join(env.CODEXY_HOME, name), 'in the way');
  const chat = lab.open(['resume', threadId], { env, cols: 240 });
  await chat.until('ready');
  chat.write('my draft');
  const [send, put] = await Promise.all([
    lab.run(['send', 'third'], { env }),
    lab.run(['bin', 'put', threadId], { env }),
  ]);
  await chat.until('Move away');
  for (const text of [send.stderr, put.stderr, chat.screen()])
    expectCause(text, /cannot keep .*damaged\/.*Move away the file/);
  expect(readFileSync(keptFile(send.stderr), 'utf8')).toBe('third');
  chat.write('\r');
  await chat.until('echo: my draft');
  expect(readdirSync(env.CODEXY_HOME)).toEqual(names);
});
