import { randomUUID } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError, messageOf } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import { oneLine } from '../base/text.ts';
import { HOST_NAME } from '../codex/executable.ts';
import { runLoneTurn } from '../codex/rpc/lone-turn.ts';
import { openStdioServer } from '../codex/rpc/stdio.ts';
import { makeScriptedHome } from './scripted-home.ts';
import { startScriptedModel } from './scripted-model.ts';

const TIMEOUT_MS = 60_000;
/** It has no tools but those inside `exec`, so the engine cannot fall back to direct ones. */
const CONFIG = { model: 'gpt-6.3-astra', sandbox_mode: 'danger-full-access', approval_policy: 'never' };

const FAILURES = {
  handshake: ['the protocol handshake', 'Install Codex again, or name another engine.'],
  javascript: [
    `JavaScript in ${HOST_NAME}`,
    `Put the ${HOST_NAME} of the same release beside the engine, or use the engine that comes with codexy.`,
  ],
  shell: ['a shell callback from JavaScript', 'Check that your login shell starts, and install Codex again.'],
} as const;

function failure(step: keyof typeof FAILURES, reason: string): CodexyError {
  const [what, remedy] = FAILURES[step];
  const cause = oneLine(reason).slice(0, 600).replace(/\.$/, '');
  return new CodexyError(`smoke_${step}`, `The smoke test failed at ${what}: ${cause}.`, remedy);
}

/**
 * Proves that an engine can run a tool, in a scratch home on the scripted model. A turn completes even when no tool
 * works, so each step must give the model an answer that is nowhere in the code it sent.
 */
export async function smokeTest({ executable, env }: { executable: string; env: Env }): Promise<void> {
  const token = randomUUID();
  const steps = [
    { name: 'javascript', code: `text("${token}-" + 6 * 7)` },
    {
      name: 'shell',
      code: `text((await tools.exec_command({ cmd: 'echo ${token}-$((6 * 7))', shell: '/bin/sh', login: false })).output)`,
    },
  ] as const;
  let outputs: readonly string[] = [];
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'codexy-smoke-')));
  const model = await startScriptedModel(({ toolOutputs }, reply) => {
    outputs = toolOutputs;
    const step = steps[toolOutputs.length];
    return step ? reply.callCustom('exec', step.code) : reply.say('Done.');
  });
  try {
    const stopped = await runTurn(executable, env, root, model.url);
    for (const [index, { name }] of steps.entries()) {
      const output = outputs[index];
      if (!output?.includes(`${token}-42`)) throw failure(name, output ?? stopped ?? 'the tool was never called');
    }
  } finally {
    model.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Says why the turn stopped short, if it did. */
async function runTurn(executable: string, userEnv: Env, root: string, url: string): Promise<string | undefined> {
  const { home, project, env } = makeScriptedHome(root, url, CONFIG);
  const installation = { home, settings: { executable }, env: { ...userEnv, ...env, CODEX_SQLITE_HOME: undefined } };
  const server = await openStdioServer(installation).catch((error) => {
    const problem = error instanceof CodexyError ? error.problem : messageOf(error);
    throw failure('handshake', problem.replace('the executable setting', 'the engine'));
  });
  let greeted = false;
  const stopped = await Promise.race([
    runLoneTurn(server, project, 'Run the smoke test.', () => {
      greeted = true;
    }).catch(messageOf),
    sleep(TIMEOUT_MS, 'there was no answer in a minute', { ref: false }),
  ]);
  server.close();
  const log = await server.ended;
  if (!greeted) throw failure('handshake', log || stopped || 'it gave no reason');
  return stopped;
}
