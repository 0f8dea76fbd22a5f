// The real engine in a scratch home, with only the model scripted.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { openHost } from '../../src/bridge/dispatch.ts';
import { embeddedEngine } from '../../src/codex/executable.ts';
import { findInstallation } from '../../src/codex/installation.ts';
import { joinServer, stopServer, withEngine } from '../../src/codex/server.ts';
import { makeScriptedHome } from '../../src/setup/scripted-home.ts';
import { startScriptedModel } from '../../src/setup/scripted-model.ts';
import { keepBytecode, lendBytecode } from './bytecode.ts';
import { openConversation } from './conversation.ts';
import { PtyTerminal } from './pty-terminal.ts';
import { makeScratch } from './scratch.ts';

export const CODEXY = fileURLToPath(new URL('../../bin/codexy.js', import.meta.url));
export const CODEX = embeddedEngine();

/**
 * `turns` maps a prompt to its steps, one for each model request of that turn: a text to say, or a function of the reply.
 * Any other prompt is echoed. The lab removes itself, and all that it started, when the test ends.
 */
export async function openLab(turns = {}, config = {}) {
  const scratch = makeScratch();
  const requests = [];
  const model = await startScriptedModel(async (request, reply) => {
    requests.push(request);
    const steps = Object.hasOwn(turns, request.prompt) ? [turns[request.prompt]].flat() : [`echo: ${request.prompt}`];
    const step = steps[request.toolOutputs.length] ?? 'done';
    await (typeof step === 'string' ? reply.say(step) : step(reply, request));
  });
  const { home, project, env: homeEnv } = makeScriptedHome(scratch.path, model.url, config);
  const env = { PATH: process.env.PATH, HOME: scratch.path, LANG: 'C.UTF-8', CODEX_BIN: CODEX, ...homeEnv };
  const closers = [];
  const run = (command, args, options = {}) =>
    execa(command, args, {
      cwd: project,
      extendEnv: false,
      reject: false,
      input: '',
      ...options,
      env: { ...env, ...options.env },
    });

  const codexy = (args) => {
    lendBytecode(env.CODEXY_HOME);
    return [CODEXY, ...args];
  };

  const lab = {
    root: scratch.path,
    home,
    project,
    env,
    requests,
    /** Runs codexy with no terminal. */
    run: (args, options) => run(process.execPath, codexy(args), options),
    json: async (args, options) => JSON.parse((await lab.run([...args, '--json'], options)).stdout),
    /** Runs the stock Codex command. */
    codex: (args, options) => run(CODEX, args, options),

    /** Opens codexy in a terminal. */
    open: (args = [], options = {}) => lab.openProgram(process.execPath, codexy(args), options),
    openProgram(command, args, options = {}) {
      const terminal = new PtyTerminal(command, args, { cwd: project, ...options, env: { ...env, ...options.env } });
      closers.push(() => terminal.close());
      return terminal;
    },

    /** Writes codexy's own settings. */
    configure(toml) {
      mkdirSync(env.CODEXY_HOME, { recursive: true });
      writeFileSync(join(env.CODEXY_HOME, 'settings.toml'), toml);
    },

    /** Gives the home a hook that is trusted, as a person would after reading it. */
    async addHook(event, command) {
      const hooks = { [event]: [{ hooks: [{ type: 'command', command }] }] };
      writeFileSync(join(home, 'hooks.json'), JSON.stringify({ hooks }));
      await withEngine(await lab.installation(), async (client) => {
        const [{ key, currentHash }] = (await client.call('hooks/list', { cwds: [project] })).data[0].hooks;
        const edit = {
          keyPath: 'hooks.state',
          mergeStrategy: 'upsert',
          value: { [key]: { trusted_hash: currentHash } },
        };
        await client.call('config/batchWrite', { edits: [edit], reloadUserConfig: true });
      });
    },

    installation: () => findInstallation(env),
    host: async () => openHost(await findInstallation(env)),
    /** A connected conversation: a new one, or one on `threadId`. */
    async conversation(threadId) {
      const conversation = openConversation(await lab.installation(), threadId ? { threadId } : { cwd: project });
      closers.push(() => conversation.close());
      await conversation.connect();
      return conversation;
    },

    /** Runs one headless turn of stock Codex and gives the thread's id. */
    async newThread(prompt) {
      const { stdout } = await lab.codex(['exec', '--json', '--skip-git-repo-check', '-'], { input: prompt });
      return JSON.parse(stdout.split('\n')[0]).thread_id;
    },

    async serverPid() {
      const client = await joinServer(home);
      const pid = (await client?.call('server/diagnostics', {}))?.process.id;
      client?.close();
      return pid;
    },

    onClose: (close) => closers.push(close),
  };

  onTestFinished(async () => {
    await Promise.all(closers.map((close) => close()));
    model.close();
    await stopServer(home);
    // A hook outlives an engine that was killed, and would write into the folder while it goes.
    await execa('pkill', ['-KILL', '-f', scratch.path], { reject: false });
    keepBytecode(env.CODEXY_HOME);
    scratch.remove();
  });
  return lab;
}

/** A promise that a test resolves, to hold the scripted model at a chosen point. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const never = new Promise(() => {});

// Steps for `openLab`.
export const runCommand = (cmd, more) => (reply) => reply.call('exec_command', { cmd, ...more });
export const askToRun = (cmd, more) =>
  runCommand(cmd, {
    sandbox_permissions: 'require_escalated',
    justification: 'It needs to leave the sandbox.',
    ...more,
  });
export const applyPatch = (body) => (reply) =>
  reply.callCustom('apply_patch', `*** Begin Patch\n${body}\n*** End Patch`);

/** Says the texts in order, and waits wherever there is a promise. */
export const sayInParts =
  (...parts) =>
  (reply) =>
    reply.say(
      (async function* () {
        for (const part of parts) {
          if (typeof part === 'string') yield part;
          else await part;
        }
      })(),
    );
