// Records test/fixtures/rollouts: the same two turns on each Codex that is named, against the scripted model.
// Install older versions outside the project: `npm install --prefix DIR @openai/codex@0.60.1`, then
// `npx tsx scripts/record-fixtures.ts DIR/node_modules/.bin/codex …`. The pinned engine is always recorded.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { embeddedEngine } from '../src/codex/executable.ts';
import { listRollouts } from '../src/codex/rollouts/files.ts';
import { makeScriptedHome } from '../src/setup/scripted-home.ts';
import { type ModelReply, type Script, startScriptedModel } from '../src/setup/scripted-model.ts';

const FIXTURES = fileURLToPath(new URL('../test/fixtures/rollouts', import.meta.url));
const PROMPT = 'Write a note, 谢谢\u2028"please"';
const PATCH = '*** Begin Patch\n*** Add File: note.txt\n+hello\n*** End Patch';
const CELL = `text((await tools.exec_command({ cmd: 'echo one', login: false })).output);
await tools.apply_patch(${JSON.stringify(PATCH)});`;

const direct: Script = async ({ toolOutputs, body }, reply) => {
  const isSecondTurn = JSON.stringify(body.input).includes('All done.');
  if (isSecondTurn) return reply.say('Nothing left to do.');
  if (toolOutputs.length === 0) {
    await reply.think('Look first.');
    await reply.say('I will look.');
    run(reply, body, 'echo one');
  } else if (toolOutputs.length === 1) reply.callCustom('apply_patch', PATCH);
  else if (toolOutputs.length === 2) run(reply, body, 'echo two; exit 3');
  else await reply.say('All done.');
};

const codeMode: Script = async ({ toolOutputs }, reply) => {
  if (toolOutputs.length === 0) reply.callCustom('exec', CELL);
  else await reply.say('All done.');
};

function run(reply: ModelReply, body: object, command: string): void {
  if (JSON.stringify(body).includes('"name":"shell_command"')) reply.call('shell_command', { command });
  else reply.call('exec_command', { cmd: command, login: false });
}

/** Keeps every record, without this machine's paths and without the prompts that OpenAI wrote. */
function scrub(rollout: string, root: string): string {
  const ours = (key: string, value: unknown) => {
    if (key === 'tools' || key === 'timezone') return undefined;
    if (typeof value !== 'string') return value;
    if (value.startsWith('<environment_context>'))
      return '<environment_context>A scratch folder.</environment_context>';
    return value.length > 300 || /^<[\w ]+>\n/.test(value) ? 'Instructions for the model stood here.' : value;
  };
  const lines = rollout.replaceAll(root, '/scratch').split('\n').filter(Boolean);
  return lines.map((line) => `${JSON.stringify(JSON.parse(line), ours)}\n`).join('');
}

async function record(codex: string, script: Script, prompts: string[], variant = '', model?: string): Promise<void> {
  mkdirSync(join(homedir(), '.cache'), { recursive: true });
  const root = realpathSync(mkdtempSync(join(homedir(), '.cache', 'codexy-record-')));
  const server = await startScriptedModel(script);
  try {
    const options = { extendEnv: false, input: '', timeout: 60_000, env: { PATH: process.env.PATH, HOME: root } };
    const version = (await execa(codex, ['--version'], options)).stdout.split(' ').at(-1) ?? '';
    const { home, project, env } = makeScriptedHome(root, server.url, {
      model: model ?? (Number(version.split('.')[1]) < 100 ? 'gpt-5.1-codex' : 'gpt-5.5'),
      approval_policy: 'never',
      sandbox_mode: 'danger-full-access',
      tools: {},
    });
    for (const prompt of prompts) {
      const resume = listRollouts(home).flatMap(({ threadId }) => ['resume', threadId]);
      const args = ['exec', '--skip-git-repo-check', ...resume, prompt];
      await execa(codex, args, { ...options, cwd: project, env: { ...options.env, ...env } });
    }
    for (const { path } of listRollouts(home)) {
      writeFileSync(join(FIXTURES, `${version}${variant}.jsonl`), scrub(readFileSync(path, 'utf8'), root));
    }
  } finally {
    server.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 10 });
  }
}

mkdirSync(FIXTURES, { recursive: true });
const pinned = embeddedEngine();
if (!pinned) throw new Error('The pinned engine is not installed. Run npm install.');
await record(pinned, codeMode, [PROMPT], '-code-mode', 'gpt-5.6-luna');
for (const codex of [pinned, ...process.argv.slice(2)]) await record(codex, direct, [PROMPT, PROMPT]);
