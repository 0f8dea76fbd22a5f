import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../../../src/base/processes.ts';
import { CODEXY, openLab } from '../../support/lab.ts';
import { RED, solid } from '../../support/pictures.ts';
import { openWorktreeLab } from '../worktrees/worktree-lab.ts';
import { openFarLab } from './far-lab.ts';

const WAIT = ['--wait-ms', '60000'];

test('the operations work on the far machine, with files from this one', async (context) => {
  const bench = await openWorktreeLab();
  const { near, far, ssh } = await openFarLab(context, {}, bench.lab);
  const there = (...args) => near.json([...args, '--host', 'box']);
  await solid(4, 4, RED).toFile(join(near.project, '图.png'));
  await near.newThread('near');
  const { threadId, files } = await there('send', '$ echo far > c', '--worktree', ...WAIT);
  expect(files).toMatchObject([{ path: 'c' }]);
  expect(await there('land', threadId, '--yes')).toMatchObject({ landed: true });
  expect(bench.read('c')).toBe('far\n');
  await there('send', 'look', '--thread', threadId, '--image', '图.png', ...WAIT);
  expect(JSON.stringify(far.requests.at(-1).body)).toContain('"input_image"');
  expect((await near.run(['export', threadId, '--host', 'box'])).stdout).toContain('$ echo far > c');
  expect((await there('trajectory', threadId)).summary.turns).toBe(2);
  expect((await there('read', 'nobody')).error.code).toBe('thread_not_found');

  near.configure('[hosts.box]\nssh = "box"\n[hosts.gone]\ncommand = ["false"]');
  const { threads, warnings } = await near.json(['threads', '--all-hosts']);
  expect(threads.map(({ host }) => host)).toEqual(['box', null]);
  expect(warnings).toEqual([expect.stringMatching(/^gone: .*cannot be reached/)]);
  await expect.poll(ssh.processes).toEqual([]);
});

test('doctor names what is in the way, and its remedy', async (context) => {
  const { near, far, ssh } = await openFarLab(context);
  const examine = async (host, options?) => {
    const { checks } = await near.json(['doctor', '--host', host], options);
    const { name, detail, remedy } = checks.find(({ status }) => status !== 'ok') ?? { name: 'ok' };
    return `${name}: ${detail} ${remedy}`;
  };
  const found = await Promise.all([
    examine('box'),
    examine('box', { env: { PATH: near.root } }),
    examine('locked'),
    examine('stranger'),
  ]);
  expect(found).toEqual(
    [/^ok/, /^program: ssh.*Install/, /^link: .*ssh-add/, /^link: .*host key.*`ssh stranger`/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );

  mkdirSync(join(far.root, '.local/bin'), { recursive: true });
  const program = readFileSync(ssh.farProgram);
  rmSync(ssh.farProgram);
  near.configure('[hosts.box]\nssh = "box"\ncodexy = "~/.local/bin/codexy"');
  expect(await examine('box')).toMatch(/^codexy: .*not on the PATH.*set codexy =/);
  writeFileSync(join(far.root, '.local/bin/codexy'), program, { mode: 0o755 });
  expect(await Promise.all([examine('box'), examine('unlisted')])).toEqual(
    [/^ok/, /^ok/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect((await near.json(['threads', '--host=-oProxyCommand=x'])).error.code).toBe('usage');
});

test("an older host's rows work, and what it lacks or a protocol that does not fit is named", async () => {
  const lab = await openLab();
  const edited = (edit) =>
    JSON.stringify(['sh', '-c', `echo motd; "$0" "$1" serve --stdio | sed -u '${edit}'`, process.execPath, CODEXY]);
  lab.configure(
    `[hosts.old]\ncommand = ${edited('s/"usage",//')}\n[hosts.next]\ncommand = ${edited('s/"protocol":1/"protocol":2/')}`,
  );
  const ask = (host, ...args) => lab.json([...args, '--host', host]);
  const [threads, usage, doctor, next] = await Promise.all([
    ask('old', 'threads'),
    ask('old', 'usage'),
    ask('old', 'doctor'),
    ask('next', 'threads'),
  ]);
  expect(threads.total).toBe(0);
  expect(usage.error.message).toMatch(/on old has no usage\. Update/);
  expect(doctor.checks.find(({ name }) => name === 'version')).toMatchObject({
    status: 'warn',
    detail: expect.stringContaining(': usage.'),
  });
  expect(next.error).toMatchObject({ code: 'host_version', message: expect.stringContaining('Update codexy here') });
});

test('Ctrl+C while a host has not answered ends its command too', async () => {
  const lab = await openLab();
  const file = join(lab.root, 'pid');
  lab.configure(`[hosts.slow]\ncommand = ${JSON.stringify(['sh', '-c', 'echo $$ > "$0"; exec sleep 60', file])}`);
  const page = lab.open(['--host', 'slow']);
  const pid = () => Number(readFileSync(file, 'utf8'));
  await expect.poll(pid).toBeGreaterThan(0);
  page.write('\x03');
  await page.exited;
  await expect.poll(() => isAlive(pid())).toBe(false);
});
