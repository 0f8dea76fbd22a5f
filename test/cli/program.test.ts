import { expect, test } from 'vitest';
import { openLab } from '../support/lab.ts';

test('a page with no terminal names what to use instead', async () => {
  const lab = await openLab();
  for (const args of [[], ['demo'], ['resume', 'abc']]) {
    expect(await lab.run(args)).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining('codexy render'),
    });
  }
});

test('help and the version are printed', async () => {
  const lab = await openLab();
  expect(await lab.run(['--version'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+$/) });
  for (const args of [[], ['render'], ['threads']]) {
    expect(await lab.run([...args, '--help'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/^Usage: codexy/),
    });
  }
});

test('render reads any line ending, and names a file that is not UTF-8', async () => {
  const lab = await openLab();
  expect((await lab.run(['render'], { input: '# T\rone\r\ntwo' })).stdout).toBe('T\n\none\ntwo');
  const { error } = await lab.json(['render'], { input: Buffer.from('\ufeffone', 'utf16le') });
  expect(error.code).toBe('not_utf8');
});

test('wrong usage exits 2, and with --json is one object on stdout', async () => {
  const lab = await openLab();
  expect(await lab.run(['--nonsense'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("'--nonsense'") });
  const { exitCode, stdout } = await lab.run(['threads', '--limit', 'many', '--json']);
  expect(exitCode).toBe(2);
  expect(JSON.parse(stdout)).toEqual({ error: { code: 'usage', message: expect.stringContaining('limit') } });
});

test('-m and -C are offered and taken only where they do something', async () => {
  const lab = await openLab();
  const offered = async (...command) => (await lab.run([...command, '--help'])).stdout.match(/(?<=^ {2})-[mC]\b/gm);
  expect(await Promise.all([offered('resume'), offered('send'), offered('server', 'stop')])).toEqual([
    ['-m', '-C'],
    ['-m', '-C'],
    null,
  ]);
  expect(await lab.run(['server', 'stop', '-C', lab.project])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("'-C, --cd <folder>' does not apply to server stop"),
  });
});

test('a Codex home that is not there is an error that names where it came from', async () => {
  const lab = await openLab();
  const { error } = await lab.json(['threads', '--codex-home', 'typo']);
  expect(error).toEqual({
    code: 'no_codex_home',
    message: expect.stringMatching(/project\/typo, named by --codex-home/),
  });
});

test('an operation is a command with flags and JSON', async () => {
  const lab = await openLab();
  await lab.newThread('older');
  const newer = await lab.newThread('newer');
  expect(await lab.json(['threads', '--limit', '0'])).toMatchObject({
    codexHome: lab.home,
    total: 2,
    threads: [{ id: newer, name: null, cwd: lab.project }],
  });
});

test('login and logout act on the home that codexy uses', async () => {
  const lab = await openLab({}, { cli_auth_credentials_store: 'file' });
  expect((await lab.run(['login', '--with-api-key'], { input: 'sk-made-up' })).exitCode).toBe(0);
  expect((await lab.codex(['login', 'status'])).exitCode).toBe(0);
  await lab.run(['logout']);
  expect((await lab.codex(['login', 'status'])).exitCode).toBe(1);
});
