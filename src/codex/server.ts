import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError } from '../base/errors.ts';
import { isAlive } from '../base/processes.ts';
import type { Installation } from './installation.ts';
import { isRefusal, RpcClient, type RpcListener } from './rpc/client.ts';
import { openControlSocket, openRemoteSocket } from './rpc/socket.ts';
import { startFailure } from './start-failure.ts';
import { isTooOld, OLDEST_VERSION } from './version.ts';

const STOP_GRACE_MS = 2000;
const END_BY_HAND =
  "Close the program that started it, or end its process, which `pgrep -fl 'codex app-server'` shows.";

export function oldServer(version: string, remedy = END_BY_HAND): CodexyError {
  const problem = `The running server is Codex ${version}, and codexy needs ${OLDEST_VERSION} or later.`;
  return new CodexyError('old_server', problem, remedy);
}

/** An older server refuses calls and omits events, so no work is started on it. */
function recentEnough(client: RpcClient, remedy?: string): RpcClient {
  if (!client.engineVersion || !isTooOld(client.engineVersion)) return client;
  client.close();
  throw oldServer(client.engineVersion, remedy);
}

/** Connects to the home's shared server, if one is running. */
export async function joinServer(home: string, listener?: RpcListener): Promise<RpcClient | undefined> {
  const transport = await openControlSocket(home);
  return transport && RpcClient.open(transport, listener);
}

/** Connects to the remote server, or to the home's shared one, which is started if need be and outlives this process. */
export async function connectServer(installation: Installation, listener?: RpcListener): Promise<RpcClient> {
  const { home, remote } = installation;
  if (remote) {
    const client = await RpcClient.open(await openRemoteSocket(remote, home), listener);
    return recentEnough(client, `Update the Codex at ${remote.address}.`);
  }
  const running = await joinServer(home, listener);
  if (running) return recentEnough(running);
  const { startServer } = await import('./start-server.ts');
  return RpcClient.open(await startServer(installation), listener);
}

/**
 * Runs `work` on the shared server when one is there, else on a short-lived one. It leaves no server behind.
 * `signal` closes the connection.
 */
export async function withEngine<Result>(
  installation: Installation,
  work: (client: RpcClient) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const listener = { signal };
  const shared = await (installation.remote
    ? connectServer(installation, listener)
    : joinServer(installation.home, listener));
  if (shared) return work(recentEnough(shared)).finally(() => shared.close());
  signal?.throwIfAborted();
  const server = await (await import('./rpc/stdio.ts')).openStdioServer(installation);
  const client = await RpcClient.open(server, listener).catch(async (cause) => {
    server.close();
    throw startFailure(await server.ended, { cause });
  });
  try {
    return await work(client);
  } finally {
    client.close();
    await server.ended;
  }
}

/** An old server does not say. */
export async function pidOf(client: RpcClient): Promise<number | undefined> {
  try {
    return (await client.call('server/diagnostics', {})).process.id;
  } catch (error) {
    if (isRefusal(error, /unknown variant/)) return undefined;
    throw error;
  }
}

/** Ends the home's shared server, and with it whatever is running there. Says whether there was one. */
export async function stopServer(home: string): Promise<boolean> {
  const client = await joinServer(home);
  if (!client) return false;
  const pid = await pidOf(client).finally(() => client.close());
  if (!pid) {
    const problem = `The server is Codex ${client.engineVersion}, which is too old to be stopped from here.`;
    throw new CodexyError('old_server', problem, END_BY_HAND);
  }
  // The first signal lets running turns finish, the second ends them.
  for (const signal of ['SIGTERM', 'SIGTERM', 'SIGKILL']) {
    if (isAlive(pid)) process.kill(pid, signal);
    for (const deadline = Date.now() + STOP_GRACE_MS; isAlive(pid) && Date.now() < deadline; ) await sleep(10);
  }
  return true;
}
