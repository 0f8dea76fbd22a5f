import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import WebSocket from 'ws';
import type { Transport } from './client.ts';

const HANDSHAKE_TIMEOUT_MS = 10_000;

/** Opens the control socket of a home's shared server, or gives nothing when no server answers there. */
export async function openControlSocket(home: string): Promise<Transport | undefined> {
  try {
    // The socket is a link to a short path, since the one in the home may be too long to connect to.
    const path = realpathSync(join(home, 'app-server-control', 'app-server-control.sock'));
    const socket = new WebSocket('ws://localhost/', {
      createConnection: () => createConnection(path),
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
      perMessageDeflate: false,
      maxPayload: 0,
    });
    await once(socket, 'open');
    return {
      // An error is always followed by a close.
      listen: (onMessage, onClose) =>
        socket
          .on('message', (data) => onMessage(data.toString()))
          .on('close', onClose)
          .on('error', () => {}),
      send: (text) => socket.send(text),
      close: () => socket.terminate(),
    };
  } catch {
    return undefined;
  }
}
