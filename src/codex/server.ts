import { attempt, CodexyError } from '../base/errors.ts';
import { poll } from '../base/poll.ts';
import { isAlive, listenerOf } from '../base/processes.ts';
import type { Installation } from './installation.ts';
import { isRefusal, RpcClient, type RpcListener } from './rpc/client.ts';
import { controlSocket, openControlSocket, openRemoteSocket } from './rpc/socket.ts';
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
    const client = await RpcClient.open({ ...(await openRemoteSocket(remote, home)), isRemote: true }, listener);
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
  return withOwnServer(installation, work, { signal });
}

/** Runs `work` on a short-lived server, which holds no thread afterwards. */
export async function withOwnServer<Result>(
  installation: Installation,
  work: (client: RpcClient) => Promise<Result>,
  { signal, flags }: { signal?: AbortSignal; flags?: string[] } = {},
): Promise<Result> {
  signal?.throwIfAborted();
  const server = await (await import('./rpc/stdio.ts')).openStdioServer(installation, flags);
  const client = await RpcClient.open(server, { signal }).catch(async (cause) => {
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

/**
 * Ends the home's shared server, and with it whatever is running there. Says whether there was one. With `force`, the
 * system is asked for its process, so the server need not answer.
 */
export async function stopServer(home: string, force = false): Promise<boolean> {
  const pid = (force && (await listenerOf(controlSocket(home)))) || (await askPid(home));
  if (!pid) return false;
  // The first signal lets running turns finish, the second ends them.
  for (const signal of ['SIGTERM', 'SIGTERM', 'SIGKILL']) {
    // A stopped process takes a signal only once it is continued.
    for (const each of [signal, 'SIGCONT']) attempt(() => process.kill(pid, each));
    if (await poll(() => !isAlive(pid), { everyMs: 10, forMs: STOP_GRACE_MS })) return true;
  }
  throw new CodexyError('server_not_stopped', `The server's process ${pid} cannot be ended.`, END_BY_HAND);
}

async function askPid(home: string): Promise<number | undefined> {
  const client = await joinServer(home);
  const pid = client && (await pidOf(client).finally(() => client.close()));
  if (pid || !client) return pid;
  const problem = `The server is Codex ${client.engineVersion}, which is too old to be stopped from here.`;
  throw new CodexyError('old_server', problem, END_BY_HAND);
}
