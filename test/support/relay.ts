import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createConnection } from 'node:net';
import WebSocket, { WebSocketServer } from 'ws';
import { controlSocket } from '../../src/codex/rpc/socket.ts';

/** Stands between a `--remote` window and the lab's running server, so that a test can break the link and not the server. */
export async function startRelay(lab) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const relay = {
    address: `ws://127.0.0.1:${server.address().port}`,
    /** While it is pending, new connections wait. */
    pause: undefined,
    /** Gives the reply to a call that is not to reach the server. */
    intercept: undefined,
    say: (text) => server.clients.forEach((client) => void client.send(text)),
    /** The open links carry nothing more, and nobody is told. */
    starve: () => server.clients.forEach((client) => void client.removeAllListeners('message')),
    cut: () => server.clients.forEach((client) => void client.terminate()),
  };
  server.on('connection', (window) => {
    const path = realpathSync(controlSocket(lab.home));
    const engine = new WebSocket('ws://localhost/', {
      createConnection: () => createConnection(path),
      perMessageDeflate: false,
    });
    const ready = Promise.allSettled([once(engine, 'open'), relay.pause]);
    window
      .on('message', (data) => {
        const call = JSON.parse(String(data));
        const reply = relay.intercept?.(call);
        if (reply) window.send(JSON.stringify({ id: call.id, ...reply }));
        else void ready.then(() => engine.send(String(data)));
      })
      .on('close', () => engine.terminate());
    engine
      .on('message', (data) => window.send(String(data)))
      .on('close', () => window.terminate())
      .on('error', () => {});
  });
  lab.onClose(() => {
    relay.cut();
    server.close();
  });
  return relay;
}
