import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../base/processes.ts';
import type { Installation } from './installation.ts';
import { RpcClient, type RpcListener } from './rpc/client.ts';
import { openControlSocket } from './rpc/socket.ts';

const STOP_GRACE_MS = 2000;

/** Connects to the home's shared server, if one is running. */
export async function joinServer(home: string, listener?: RpcListener): Promise<RpcClient | undefined> {
  const transport = await openControlSocket(home);
  return transport && RpcClient.open(transport, listener);
}

/** Connects to the home's shared server, and starts one that outlives this process when none answers. */
export async function connectServer(installation: Installation, listener?: RpcListener): Promise<RpcClient> {
  const running = await joinServer(installation.home, listener);
  if (running) return running;
  const { startServer } = await import('./start-server.ts');
  return RpcClient.open(await startServer(installation), listener);
}

/** Ends the home's shared server, and with it whatever is running there. Says whether there was one. */
export async function stopServer(home: string): Promise<boolean> {
  const client = await joinServer(home);
  if (!client) return false;
  const { id: pid } = (await client.call('server/diagnostics', {})).process;
  client.close();
  // The first signal lets running turns finish, the second ends them.
  for (const signal of ['SIGTERM', 'SIGTERM', 'SIGKILL']) {
    if (isAlive(pid)) process.kill(pid, signal);
    for (const deadline = Date.now() + STOP_GRACE_MS; isAlive(pid) && Date.now() < deadline; ) await sleep(10);
  }
  return true;
}
