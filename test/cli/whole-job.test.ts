// The example in docs/bridge.md, as it stands there.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openWorktreeLab } from '../bridge/worktrees/worktree-lab.ts';
import { askToRun, runCommand } from '../support/lab.ts';
import { connectMcp } from '../support/mcp-client.ts';

const EXAMPLE = /## A whole job[^]*?```js\n([^]*?)```/.exec(readFileSync('docs/bridge.md', 'utf8'))[1];

const attempt = (name, passed, ...first) => ({
  [`Fix the parser, ${name} style.`]: [
    ...first,
    runCommand(`echo ${name} > parser`, { login: false }),
    JSON.stringify({ summary: `Parse by ${name}`, passed }),
  ],
});

const FRONTS = {
  async 'the library'(lab) {
    mkdirSync(join(lab.root, 'node_modules'));
    symlinkSync(resolve('.'), join(lab.root, 'node_modules/codexy'));
    writeFileSync(join(lab.root, 'job.mjs'), EXAMPLE);
    const options = { cwd: lab.project, env: lab.env, extendEnv: false };
    return (await execa(process.execPath, [join(lab.root, 'job.mjs')], options)).stdout;
  },
  async 'the official MCP client'(lab) {
    lab.configure('allowAnswer = true');
    const { call } = await connectMcp(lab);
    const names = ['answer', 'land', 'send', 'wait'];
    const tools = names.map((name) => async (input) => (await call(`codex_${name}`, input)).structuredContent);
    const job = new (async () => {}).constructor(...names, 'console', EXAMPLE.replace(/^import .*/, ''));
    const printed = [];
    await job(...tools, { log: (line) => printed.push(line) });
    return printed.join('');
  },
};

test.each(Object.keys(FRONTS))('the whole job runs through %s', async (front) => {
  const { lab, log, read } = await openWorktreeLab(
    {},
    {
      ...attempt('regex', 3, askToRun('touch ../outside')),
      ...attempt('table', 9, askToRun('npm --version')),
      ...attempt('descent', 5),
    },
  );
  expect(await FRONTS[front](lab)).toMatch(/^Landed [\da-f]{40}: Parse by table$/);
  expect([await log(), read('parser')]).toEqual([['Parse by table', 'first'], 'table\n']);
  const firstOutput = (name) => lab.requests.findLast(({ prompt }) => prompt.includes(name)).toolOutputs[0];
  expect(firstOutput('regex')).toMatch(/rejected/i);
  expect(firstOutput('table')).toMatch(/exited with code/);
  expect(EXAMPLE.split('\n').length).toBeLessThan(40);
});
