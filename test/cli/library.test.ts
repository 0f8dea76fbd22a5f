import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { publicOperations } from '../../src/bridge/dispatch.ts';
import { openLab } from '../support/lab.ts';

const CONSUMER = `
import { CodexyError, read, run as runs, send, threads } from 'codexy';

const steps: string[] = [];
const run = await send({ message: 'hello', waitMs: 60_000 }, { onProgress: (step) => steps.push(step) });
const total: number = (await threads()).total;
const { entries } = await read({ thread: run.threadId ?? '', kinds: ['assistant'] });
const shown: { status: string; finalMessage: string | null } = await runs({ runId: run.runId });
const listed: { runId: string }[] = (await runs()).runs;
// @ts-expect-error A list has no status.
(await runs({ limit: 1 })).status;
// @ts-expect-error The thread is required.
const failure = await read({}).catch((error) => error instanceof CodexyError && error.code);
export const seen = { status: run.status, total, texts: entries.map(({ text }) => text), failure, steps };
`;

/** The package as it is installed: its own files, with only its runtime dependencies beside it. */
function install(project) {
  const modules = join(project, 'node_modules');
  for (const name of ['package.json', 'bin', 'dist']) cpSync(name, join(modules, 'codexy', name), { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(resolve(modules, name, '..'), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(modules, name));
  }
}

test('a consumer imports every operation, with types and no side effect', async () => {
  const lab = await openLab();
  await execa('npm', ['run', '--silent', 'build:types']);
  install(lab.project);
  const node = (...args) => execa(process.execPath, args, { cwd: lab.project, env: lab.env, extendEnv: false });
  const evaluate = async (code) => JSON.parse((await node('--input-type=module', '-e', code)).stdout);

  const files = () => readdirSync(lab.root, { recursive: true });
  const before = files();
  const imported = await evaluate(`
    const state = () => JSON.stringify([process.eventNames(), Object.keys(globalThis), process.env]);
    const before = state();
    const names = Object.keys(await import('codexy'));
    console.log(JSON.stringify({ names, unchanged: state() === before }));`);
  expect(imported).toEqual({
    names: ['CodexyError', ...Object.keys(await publicOperations())].sort(),
    unchanged: true,
  });
  expect(files()).toEqual(before);

  writeFileSync(join(lab.project, 'use.mts'), CONSUMER);
  await node(
    resolve('node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--lib',
    'es2022',
    'use.mts',
  );
  expect(await evaluate(`console.log(JSON.stringify((await import('./use.mjs')).seen))`)).toEqual({
    status: 'completed',
    total: 1,
    texts: ['echo: hello'],
    failure: 'usage',
    steps: expect.arrayContaining([expect.stringContaining('echo: hello')]),
  });
});
