// One engine and one scripted model, on which codexy and the official TUI take turns.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { embeddedEngine } from '../../src/codex/executable.ts';
import { findInstallation } from '../../src/codex/installation.ts';
import { connectServer, stopServer } from '../../src/codex/server.ts';
import { startScriptedModel } from '../../src/setup/scripted-model.ts';
import { writeThread } from '../../test/support/many-threads.ts';
import { PtyTerminal } from '../../test/support/pty-terminal.ts';
import { makeHome } from '../support/home.ts';

export const OFFICIAL = embeddedEngine();
export const MODEL = 'bench-model';

/** A client in a pty. Times are those at which its bytes arrived, so the emulator's own work does not count. */
class Client extends PtyTerminal {
  startedAt;
  #arrivedAt = 0;

  constructor(command, args, options) {
    const startedAt = performance.now();
    super(command, args, { ...options, cols: 120, rows: 40 });
    this.startedAt = startedAt;
    this.child.onData(() => {
      this.#arrivedAt = performance.now();
    });
  }

  async shownAt(wanted, waitMs) {
    await this.until(wanted, waitMs);
    return this.#arrivedAt;
  }

  /** Totals so far, for the client alone. Linux's `ps` gives CPU time only in whole seconds. */
  usage() {
    const { pid } = this.child;
    const [time, kilobytes] = execaSync('ps', ['-o', 'time=,rss=', '-p', `${pid}`])
      .stdout.trim()
      .split(/\s+/);
    const ticks = () => readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1).split(' ').slice(11, 15);
    const cpuMs =
      process.platform === 'linux'
        ? ticks().reduce((sum, count) => sum + count * 10, 0)
        : time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) * 1000;
    const status = process.platform === 'linux' ? readFileSync(`/proc/${pid}/status`, 'latin1') : '';
    const wakeUps = Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(status)?.[1]);
    return { cpuMs, wakeUps, megabytes: kilobytes / 1024, bytes: Buffer.byteLength(this.output) };
  }
}

/** Runs `work` in a scratch home. The model echoes a prompt, but answers `go` with `rig.answer`. */
export async function withRig(work, seed = async (_rig) => {}) {
  const model = await startScriptedModel(({ prompt }, reply) =>
    prompt === 'go' ? reply.say(rig.answer.text, { gapMs: rig.answer.gapMs }) : reply.say(`echo: ${prompt}`),
  );
  const config = { model: MODEL, tui: { screen_reader_detection_done: true } };
  const { scratch, home, project, env: homeEnv } = makeHome(model, config);
  const env = { ...homeEnv, COLORTERM: 'truecolor' };
  const rig = {
    home,
    project,
    env,
    answer: { text: '', gapMs: 0 },
    async inClient(command, args, measure, options = {}) {
      const client = new Client(command, args, { cwd: project, env, ...options });
      return measure(client).finally(() => client.close());
    },
  };
  try {
    mkdirSync(env.CODEXY_HOME);
    await seed(rig);
    (await connectServer(await findInstallation(env))).close();
    return await work(rig);
  } finally {
    model.close();
    await stopServer(home);
    scratch.remove();
  }
}

/** Adds a thread of `count` turns that repeats a real one. `more` gives what each answer ends with. */
export async function seedTurns({ home, project, env }, count, more = (_serial) => '') {
  const options = { cwd: project, env, extendEnv: false, input: '' };
  const { stdout } = await execa(OFFICIAL, ['exec', '--json', '--skip-git-repo-check', 'turn-0.'], options);
  const id = JSON.parse(stdout.split('\n')[0]).thread_id;
  const sessions = join(home, 'sessions');
  const path = join(
    sessions,
    readdirSync(sessions, { recursive: true }).find((name) => name.includes(id)),
  );
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  const turn = lines.filter((line) => /turn-0\.|"(task_started|turn_context|token_count)"/.test(line));
  let ordinal = lines.length;
  for (let serial = 1; serial < count; serial++) {
    const renumber = (old) => (old === id ? id : old.slice(0, -6) + `${serial}`.padStart(6, '0'));
    const copies = turn.map((line) => {
      const copy = line
        .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, renumber)
        .replace(/"msg_\w+/g, `$&_${serial}`)
        .replaceAll('echo: turn-0.', () => `echo: turn-0.${JSON.stringify(more(serial)).slice(1, -1)}`)
        .replaceAll('turn-0.', `turn-${serial}.`);
      return `${JSON.stringify({ ...JSON.parse(copy), ordinal: ordinal++ })}\n`;
    });
    appendFileSync(path, copies.join(''));
  }
  for (const name of readdirSync(home)) if (/^(state|thread_history)_/.test(name)) rmSync(join(home, name));
  return id;
}

/** Adds `count` threads, and one of `count` turns. The engine indexes them when it starts. */
export async function seedThreads(rig, count) {
  const { home, project } = rig;
  const id = await seedTurns(rig, count);
  for (let serial = 0; serial < count; serial++)
    writeThread(home, { at: Date.now() - (serial + 1) * 600_000, serial, cwd: project, prompt: `task no. ${serial}` });
  return id;
}
