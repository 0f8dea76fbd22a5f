import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { attempt, messageOf } from '../base/errors.ts';
import { isFolder, makePrivateFolder } from '../base/files.ts';
import { codexyHome } from '../base/paths.ts';
import { poll } from '../base/poll.ts';
import { hookArguments } from './checkpoint-hook.ts';
import { findExecutable } from './executable.ts';
import { engineEnv, type Installation } from './installation.ts';
import type { Transport } from './rpc/client.ts';
import { openControlSocket } from './rpc/socket.ts';
import { startFailure } from './start-failure.ts';

const POLL_MS = 20;
/** A first start indexes every rollout of the home before it listens. */
const START_TIMEOUT_MS = 120_000;
const ATTEMPTS = 3;
/** A server that fails later than this has lost no race: it has waited out a lock on its database. */
const RACE_MS = 14_000;

/**
 * Starts the shared server and connects to it. When two windows do so at once, the engine lets one server bind
 * the socket and ends the other, so whichever answers is the right one.
 */
export async function startServer(installation: Installation): Promise<Transport> {
  let failure = '';
  // The loser of a race to create a new home's databases fails before either server listens.
  for (let tries = 0, end = Date.now() + RACE_MS; tries < ATTEMPTS && Date.now() < end; tries++) {
    const server = await launch(installation);
    const outcome = await poll(
      async () => {
        const ending = server.ending();
        // One that listens and is still silent has until the deadline too.
        return (await openControlSocket(installation.home).catch(() => undefined)) ?? ending;
      },
      { everyMs: POLL_MS, forMs: START_TIMEOUT_MS },
    );
    if (typeof outcome === 'object') return outcome;
    if (outcome === undefined) {
      server.kill();
      throw startFailure('it did not answer in two minutes');
    }
    failure = outcome;
  }
  throw startFailure(failure);
}

async function launch(installation: Installation) {
  const { path } = await findExecutable(installation);
  const log = openLog(installation);
  const child = spawn(path, ['app-server', '--listen', 'unix://', ...hookArguments(installation)], {
    // Each thread names its own folder, and the server must not hold on to the first window's.
    // Nor can it start in `/`: Codex distrusts any sandbox program that lies under its own folder.
    cwd: isFolder(installation.home) ? installation.home : tmpdir(),
    env: engineEnv(installation),
    detached: true,
    stdio: ['ignore', 'ignore', log?.descriptor ?? 'ignore'],
  });
  if (log) closeSync(log.descriptor);
  let ending: string | undefined;
  child.on('error', (error) => {
    ending = messageOf(error);
  });
  child.on('exit', (code, signal) => {
    ending = (log && lastWords(log.path)) || `${path} ended with ${signal ?? `exit code ${code}`}`;
  });
  child.unref();
  return { ending: () => ending, kill: () => child.kill('SIGKILL') };
}

/** The server runs without a log where codexy's home cannot be written. */
function openLog({ env }: Installation): { path: string; descriptor: number } | undefined {
  const folder = join(codexyHome(env), 'logs');
  const path = join(folder, 'server.log');
  try {
    makePrivateFolder(folder);
    rmSync(path, { force: true });
    return { path, descriptor: openSync(path, 'a', 0o600) };
  } catch {
    return undefined;
  }
}

function lastWords(logPath: string): string | undefined {
  const log = attempt(() => stripVTControlCharacters(readFileSync(logPath, 'utf8')).trim());
  return log?.slice(Math.max(log.lastIndexOf('Error:'), log.length - 600, 0)).replace(/^Error: /, '');
}
