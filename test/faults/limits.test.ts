// Each stated limit, passed through the real command. The caps stand in for a clock: a slow or greedy refusal is killed.
import { execFileSync } from 'node:child_process';
import { appendFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { asked, header, said } from '../codex/rollouts/rollout-files.ts';
import { CODEXY, openLab } from '../support/lab.ts';
import { needTex } from '../support/needs.ts';
import { RED, solid } from '../support/pictures.ts';

const HEAP_MB = 128;
const CPU_SECONDS = 15;
const MIB = 1 << 20;
const CAPPED = [
  '-c',
  `ulimit -c 0; ulimit -t ${CPU_SECONDS}; exec "$@"`,
  'sh',
  process.execPath,
  `--max-old-space-size=${HEAP_MB}`,
  CODEXY,
];

async function openCappedLab() {
  const lab = await openLab();
  async function run(args, { env, ...options } = {}) {
    const settings = { cwd: lab.project, env: { ...lab.env, ...env }, extendEnv: false, reject: false, ...options };
    const result = await execa('/bin/sh', [...CAPPED, ...args], settings);
    expect(result.signal, result.stderr).toBeUndefined();
    return result;
  }
  const json = async (args, options) => JSON.parse((await run([...args, '--json'], options)).stdout);
  async function refusal(args, options) {
    const { exitCode, stdout } = await run([...args, '--json'], options);
    expect(exitCode).toBe(1);
    return JSON.parse(stdout).error.message;
  }
  return { lab, run, json, refusal };
}

const ENDLESS = { stdin: { file: '/dev/zero' } };

test('a message of 1,048,576 characters is sent, and a longer one is refused and stays in the composer', async () => {
  const { lab, json, refusal } = await openCappedLab();
  const most = 'a'.repeat(MIB);
  const { threadId, status } = await json(['send', '--wait-ms', '80000'], { input: most });
  expect([status, lab.requests[0].prompt === most]).toEqual(['completed', true]);
  expect(await refusal(['send'], { input: `${most}a` })).toContain('1,048,576');
  expect(await refusal(['queue', threadId], { input: `${most}a` })).toContain('1,048,576');
  expect(await refusal(['send'], ENDLESS)).toContain('1,048,576');
  expect((await json(['run'])).runs).toHaveLength(1);

  const chat = lab.openProgram('/bin/sh', CAPPED);
  await chat.until('ready');
  chat.submit('a'.repeat(MIB + 1));
  await chat.until(/the limit is 1,048,576[^]*› \[Pasted 1,048,577 characters\]/);
  expect(lab.requests).toHaveLength(1);
});

test('a document over 16 MiB or 64 deep is refused', async () => {
  const { run, refusal } = await openCappedLab();
  expect(await refusal(['render'], { input: Buffer.alloc(16 * MIB + 1, 'a') })).toContain('16 MiB');
  expect(await refusal(['render', '/dev/zero'])).toContain('16 MiB');
  expect((await run(['render', '--width', '200'], { input: `${'> '.repeat(64)}deep` })).stdout).toContain('deep');
  const stairs = Array.from({ length: 65 }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n');
  for (const input of [stairs, '>'.repeat(16 * MIB)]) expect(await refusal(['render'], { input })).toContain('64 deep');
});

test('a formula over 32 KiB is text, says why, and leaves its neighbours drawn', async (context) => {
  needTex(context);
  const { run, json } = await openCappedLab();
  const long = `${'x+'.repeat(16_384)}y`;
  const lines = 'x+\n'.repeat(20_000).trim();
  const wide = 'é'.repeat(16_385);
  const input = `$a$ $${long}$ $b$\n\n$$\n${lines}\n$$\n\n\`\`\`math\n${lines}\n\`\`\`\n\n\\(${wide}\\) $c$`;
  const drawn = (tex) => ({ tex, display: false, engine: 'pdflatex', reason: null });
  const text = (tex, display) => ({ tex, display, engine: 'text', reason: 'The formula is longer than 32 KiB.' });
  expect((await json(['render'], { input })).formulas).toEqual([
    drawn('a'),
    text(long, false),
    drawn('b'),
    text(lines, true),
    text(lines, true),
    text(wide, false),
    drawn('c'),
  ]);
  const { stdout } = await run(['render'], { input, env: { CODEXY_IMAGES: 'iterm2' } });
  const images = /\x1b\]1337;File=[^\x07]*\x07/g;
  expect(stdout.match(images)).toHaveLength(3);
  const shown = stdout.replace(images, '').replace(/\s/g, '');
  expect([shown.match(/x\+/g).length, shown.includes(wide)]).toEqual([16_384 + 2 * 20_000, true]);
});

test('a formula that would loop or fill a vast page is text', async (context) => {
  needTex(context);
  const { json } = await openCappedLab();
  const input = String.raw`$a$ $\def\a{\a\a}\a$ $\rule{16000pt}{16000pt}$ $${'{'.repeat(9000)}x${'}'.repeat(9000)}$ $b$`;
  const { formulas } = await json(['render'], { input });
  expect(formulas.map(({ engine }) => engine)).toEqual(['pdflatex', 'text', 'text', 'text', 'pdflatex']);
  expect(formulas.filter(({ reason }) => reason)).toHaveLength(3);
});

test('a picture over 64 MiB or 100 megapixels, or that is no regular file, is left out alone', async () => {
  const { lab, json } = await openCappedLab();
  const path = (name) => join(lab.project, name);
  for (const name of ['small.png', 'heavy.png']) await solid(8, 8, RED).toFile(path(name));
  truncateSync(path('heavy.png'), 64 * MIB + 1);
  writeFileSync(path('vast.svg'), '<svg xmlns="http://www.w3.org/2000/svg" width="10001" height="10000"/>');
  execFileSync('mkfifo', [path('pipe.png')]);
  const input = ['heavy.png', 'vast.svg', 'pipe.png', '/dev/zero', 'small.png']
    .map((name) => `![](${name})`)
    .join('\n\n');
  expect((await json(['render'], { input, env: { CODEXY_IMAGES: 'iterm2' } })).images).toMatchObject([
    { shown: false, reason: 'larger than 64 MiB' },
    { shown: false, reason: 'larger than 100 megapixels' },
    { shown: false, reason: 'not a regular file' },
    { shown: false, reason: 'not a regular file' },
    { shown: true, reason: null },
  ]);
});

test('a rollout line over 64 MiB is skipped and counted, and one just under is read', async () => {
  const { lab, json } = await openCappedLab();
  const path = join(lab.project, 'rollout.jsonl');
  writeFileSync(path, header('a') + asked('before') + said('a'.repeat(63 * MIB)) + said('a'.repeat(64 * MIB)));
  // A hole makes a line that is far larger than the heap, and costs no disk.
  truncateSync(path, statSync(path).size + 2 * HEAP_MB * MIB);
  appendFileSync(path, `\n${asked('after')}${said('the end')}`);
  const { summary } = await json(['trajectory', path]);
  expect(summary).toMatchObject({ userMessages: 2, assistantMessages: 2, badLines: 2 });
});
