import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { publicOperations } from '../../src/bridge/dispatch.ts';
import { OPERATION_WORDS } from '../../src/cli/program.ts';
import { controlSocket } from '../../src/codex/rpc/socket.ts';
import { stopServer } from '../../src/codex/server.ts';
import { CODEX, openLab, runCommand } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

const OPERATIONS = await publicOperations();

const picture = (path) => sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } }).toFile(path);
const touching = (...names) =>
  Object.fromEntries(names.map((name) => [name, [runCommand(`touch ${name} ../extra/${name}`), `tried ${name}`]]));

async function quit(chat) {
  await chat.until('ready');
  chat.write(KEY.ctrl('d'));
  await chat.exited;
  return /codexy (resume .*)/.exec(chat.history())[1].split(' ');
}

test("Codex's flags take effect on the shared server, in new, resumed and forked threads and in tasks", async () => {
  const lab = await openLab(touching('new', 'resumed', 'restarted', 'forked', 'task'), { web_search: 'disabled' });
  mkdirSync(join(lab.root, 'extra'));
  writeFileSync(
    join(lab.home, 'deep.config.toml'),
    'model_reasoning_effort = "high"\ndeveloper_instructions = "BELOW"',
  );
  await picture(join(lab.project, 'a.png'));
  const wrote = (name) => ['project', 'extra'].filter((folder) => existsSync(join(lab.root, folder, name)));
  const body = () => lab.requests.at(-1).body;
  const tools = () => body().tools.map(({ name, type }) => name ?? type);
  async function turn(name, args) {
    const chat = lab.open([...args, name]);
    await chat.until(`tried ${name}`);
    return chat;
  }
  await lab.conversation();

  const first = await turn('new', [
    ...['-p', 'deep', '-c', 'developer_instructions=ABOVE it', '-c', 'tools.update_plan.enabled=false', '--search'],
    ...['--add-dir', '../extra', '-a', 'never', '--enable', 'code_mode', '--disable', 'goals'],
  ]);
  expect(wrote('new')).toEqual(['project', 'extra']);
  expect(body().reasoning.effort).toBe('high');
  expect(JSON.stringify(body().input)).toMatch(/ABOVE it/);
  expect(JSON.stringify(body().input)).toMatch(/policy is currently never/);
  expect(tools()).toEqual(expect.arrayContaining(['web_search', 'exec']));
  expect(tools().filter((name) => /update_plan|goal/.test(name))).toEqual([]);
  const [, id] = await quit(first);

  const resumed = await turn('resumed', ['resume', id, '--sandbox', 'read-only', '--model', 'other-model']);
  expect([wrote('resumed'), body().model]).toEqual([[], 'other-model']);
  await lab.open(['resume', id, '-s', 'danger-full-access']).until('Codex ignored --sandbox');
  await stopServer(lab.home);
  resumed.submit('restarted');
  await resumed.until('tried restarted');
  expect(wrote('restarted')).toEqual([]);

  await turn('forked', ['fork', id, '--dangerously-bypass-approvals-and-sandbox', '-m', 'third-model']);
  expect([wrote('forked'), body().model]).toEqual([['project', 'extra'], 'third-model']);

  await lab.open(['-i', 'a.png', 'look']).until('echo:');
  expect(JSON.stringify(body().input)).toContain('input_image');

  const agents = lab.open(['agents', '--add-dir', '../extra']);
  await agents.until('look');
  agents.write('n');
  agents.submit('task');
  await expect.poll(() => wrote('task'), { timeout: 15_000 }).toEqual(['project', 'extra']);
});

test("wrong values name the choices, and the bridge's options stay its own", async () => {
  const lab = await openLab();
  writeFileSync(join(lab.home, 'deep.config.toml'), '');
  const cases = [
    [['-s', 'open'], /read-only, workspace-write, danger-full-access/],
    [['resume', '-a', 'always'], /on-request, never/],
    [['-p', 'nope'], /choose from deep/],
    [['-c', 'model'], /key=value/],
    [['--enable', 'nope'], /no feature "nope".*goals/s],
    [['-i', 'gone.png'], /gone.png is not a file/],
    [['--remote', 'here'], /ws:\/\/HOST:PORT/],
    [['--remote', 'ws://127.0.0.1:1', '--remote-auth-token-env', 'UNSET'], /is not set/],
    [['threads', '-s', 'read-only'], /unknown option '-s'/],
    [['watch', '--thread', 'x', '--config', 'gone.toml'], /gone.toml/],
  ];
  for (const [args, message] of cases) {
    const { exitCode, stderr } = await lab.run(args);
    expect([args, exitCode, stderr]).toEqual([args, 2, expect.stringMatching(message)]);
  }
  const words = new Set(Object.values(OPERATIONS).map(({ command }) => command.split(' ')[0]));
  expect(OPERATION_WORDS).toEqual([...words].sort());
});

test("--remote uses that server alone, and shows none of this machine's data", async () => {
  const [here, there] = [await openLab(), await openLab({ show: '![it](a.png)' })];
  await picture(join(there.project, 'a.png'));
  const tokenFile = join(there.root, 'token');
  writeFileSync(tokenFile, 'made-up-token');
  const listen = ['--listen', 'ws://127.0.0.1:0', '--ws-auth', 'capability-token', '--ws-token-file', tokenFile];
  const options = { env: there.env, extendEnv: false, cwd: there.project, reject: false, killSignal: 'SIGKILL' };
  const server = execa(CODEX, ['app-server', ...listen], options);
  there.onClose(() => server.kill() && server);
  let log = '';
  server.stderr.on('data', (data) => (log += data));
  await expect.poll(() => log, { timeout: 15_000 }).toMatch(/ws:\/\/127.0.0.1:\d+/);
  const [address] = /ws:\/\/127.0.0.1:\d+/.exec(log);
  const remote = ['--remote', address, '--remote-auth-token-env', 'TOKEN'];
  const wide = { env: { TOKEN: 'made-up-token' }, cwd: here.root, cols: 160 };

  await here.open(['--remote', address], wide).until(/401[^]*--remote-auth-token-env/);
  const chat = here.open([...remote, 'show'], wide);
  await chat.until('on the remote machine');
  for (const [command, answer] of [
    ['/agents', /agents page.*--remote/],
    ['/trajectory', /trajectory.*--remote/],
    ['/resume', /--remote server cannot be listed/],
    ['/diff', /repository.*--remote/],
    ['/rename Far', /Far/],
  ]) {
    chat.write(KEY.ctrl('u'));
    chat.submit(command);
    await chat.until(answer);
  }
  expect((await quit(chat)).slice(2)).toEqual(remote);

  await here.open(['resume', 'far', 'more', ...remote], wide).until(/› show[^]*echo: more/);
  await there.conversation();
  const socket = controlSocket(there.home);
  await here.open(['--remote', `unix://${socket}`, '-C', there.project, 'by socket']).until('echo: by socket');
  expect((await here.run(['threads', '--remote', address])).stderr).toMatch(/--remote/);
  expect(JSON.stringify(there.requests[0].body.input)).toContain(there.project);
  expect([here.requests, await here.serverPid()]).toEqual([[], undefined]);
});
