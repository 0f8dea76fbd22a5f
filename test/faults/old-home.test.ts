// The fixture is what release 903ef41's installer, commands and chat left under /scratch, without the copies of the program
// and the engine's index, which the engine rebuilds. `answers.json` has what that release printed for it.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/base/settings.ts';
import { stopServer } from '../../src/codex/server.ts';
import { uninstall } from '../../src/setup/install/uninstall.ts';
import { openLab, runCommand } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

const FIXTURE = fileURLToPath(new URL('../fixtures/release-903ef41', import.meta.url));
/** No process has it, so the drafts' windows are closed. */
const NO_PID = 2 ** 30;

/** As that release named a file for a path. Today's function would follow a change that loses the files. */
const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Copies the fixture to `root` as if it had been written just now, and gives the answers. */
function unpack(root) {
  const read = (name) => readFileSync(join(FIXTURE, name), 'utf8');
  const shift = Date.now() - Date.parse(JSON.parse(read('answers.json'))['bin list'].entries[0].binnedAt);
  const moved = (text) =>
    ['/codexy/codex', '/project']
      .reduce((result, path) => result.replaceAll(hash(`/scratch${path}`), hash(root + path)), text)
      .replace(/(?<=At":)\d{13}/g, (time) => `${Number(time) + shift}`)
      .replace(/(?<=At": ")[^"]+Z/g, (time) => new Date(Date.parse(time) + shift).toISOString())
      .replaceAll('/scratch', root);
  const touch = (path, time) => utimesSync(path, time / 1000, time / 1000);
  const paths = readdirSync(FIXTURE, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    if (!statSync(join(FIXTURE, name)).isFile()) return [];
    const path = join(root, moved(name).replace(/(drafts\/\w+)\.\d+/, `$1.${NO_PID}`));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, moved(read(name)));
    return path;
  });
  // Git keeps no file's time, which is when a run ended.
  const answers = JSON.parse(moved(read('answers.json')));
  for (const { runId, startedAt, elapsedMs } of Object.values<never>(answers))
    for (const path of paths.filter((path) => path.includes(`/${runId}/`)))
      touch(path, Date.parse(startedAt) + elapsedMs + 0.1);
  // The bin knows its rollout by time and size, and the paths in it have another length now.
  const recordPath = paths.find((path) => path.includes('/codexy/bin/'));
  const record = JSON.parse(readFileSync(recordPath, 'utf8'));
  const { file } = record.members[0];
  file.bytes = statSync(file.path).size;
  touch(file.path, file.modifiedAt);
  writeFileSync(recordPath, JSON.stringify(record));
  return answers;
}

test('a home that release 903ef41 wrote opens with all that it holds', async () => {
  const lab = await openLab({
    greet: [runCommand('echo "$GREETING"', { login: false }), (reply, { toolOutputs }) => reply.say(toolOutputs[0])],
  });
  const answers = unpack(lab.root);
  const [settings, home] = ['settings.toml', 'codex'].map((name) => join(lab.env.CODEXY_HOME, name));
  cpSync(join(lab.home, 'config.toml'), join(home, 'config.toml'));
  lab.onClose(() => stopServer(home));
  const written = readFileSync(settings, 'utf8');
  expect(await loadSettings(lab.env)).toEqual(parse(written));

  const [binned] = answers['bin list'].entries;
  const kept = answers.run.runs[0].threadId;
  const chat = lab.open(['resume', kept], { rows: 40 });
  await chat.until(
    /echo: the kept thread 长[^]*echo: sent in a chat[^]*› a draft for the thread\n +with "quotes" and 长\n.*ready/,
  );
  await chat.close();
  const fresh = lab.open();
  await fresh.until(/Up brings back the draft[^]*ready/);
  for (const entry of ['a draft for the folder', 'cleared 文', 'sent in a chat\n  with a second line']) {
    fresh.write(KEY.up);
    await fresh.until(`─\n› ${entry}\n`);
  }
  const commands = Object.keys(answers);
  expect(await Promise.all(commands.map((command) => lab.json(command.split(' '))))).toMatchObject(
    Object.values(answers),
  );
  const agents = lab.open(['agents']);
  await agents.until('the kept thread 长');
  agents.write('b');
  await agents.until(/the binned thread.*(29|30) ?d/);
  await Promise.all([fresh.close(), agents.close()]);

  await lab.json(['bin', 'restore', binned.id]);
  // The wait, the sandbox and the variable are those of the settings.
  expect(await lab.json(['send', 'greet', '--thread', binned.id])).toMatchObject({
    status: 'completed',
    finalMessage: expect.stringContaining('from the settings'),
  });
  expect(JSON.stringify(lab.requests.at(-1).body.input)).toMatch(/echo: the binned thread.*read-only/);

  await uninstall({ checkout: lab.root, env: lab.env, say() {} });
  expect([existsSync(join(lab.root, 'bin/codexy')), readFileSync(settings, 'utf8')]).toEqual([false, written]);
});
