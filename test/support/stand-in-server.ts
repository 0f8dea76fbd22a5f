import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { WebSocketServer } from 'ws';
import { controlSocket } from '../../src/codex/rpc/socket.ts';

/** Takes connections on the lab's control socket in place of Codex, and leaves the answers to the caller. */
export async function startStandIn(lab) {
  const server = createServer();
  const sockets = new WebSocketServer({ server });
  await once(server.listen(join(lab.root, 's')), 'listening');
  lab.onClose(() => server.close());
  mkdirSync(dirname(controlSocket(lab.home)));
  symlinkSync(join(lab.root, 's'), controlSocket(lab.home));
  return sockets;
}
