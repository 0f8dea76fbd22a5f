import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import type { ClientOptions } from 'ws';
import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import type { Remote } from '../installation.ts';
import { silentServer, type Transport } from './client.ts';

const HANDSHAKE_TIMEOUT_MS = 10_000;

/** A frozen server still takes connections, since the system does that for it. */
class Silence extends Error {}

export const controlSocket = (home: string) => join(home, 'app-server-control', 'app-server-control.sock');

/** Whether a server runs, or has crashed: one that shuts down removes its socket. */
export const hasControlSocket = (home: string) => existsSync(controlSocket(home));

/** Opens the control socket of a home's shared server, or gives nothing when no server listens there. */
export async function openControlSocket(home: string): Promise<Transport | undefined> {
  try {
    return await openUnixSocket(controlSocket(home));
  } catch (cause) {
    // EAGAIN: so many connections wait for the server that the system takes no more.
    if (!(cause instanceof Silence) && codeOf(cause) !== 'EAGAIN') return undefined;
    throw silentServer(cause instanceof Silence ? cause.message : 'no answer', cause);
  }
}

/** A bare `unix://` means the home's control socket, as it does to Codex. */
export async function openRemoteSocket({ address, token }: Remote, home: string): Promise<Transport> {
  try {
    if (address.startsWith('unix://'))
      return await openUnixSocket(address.slice('unix://'.length) || controlSocket(home));
    return await openSocket(address, token ? { headers: { authorization: `Bearer ${token}` } } : {});
  } catch (cause) {
    const remedy = /response: 40[13]/.test(messageOf(cause))
      ? 'Put its token in a variable, and name that with --remote-auth-token-env.'
      : 'Check the address, and that `codex app-server --listen` runs there.';
    throw new CodexyError('remote_unreachable', `Cannot connect to ${address} (${messageOf(cause)}).`, remedy, {
      cause,
    });
  }
}

async function openUnixSocket(link: string): Promise<Transport> {
  // The socket may be a link to a short path, since the one in a home can be too long to connect to.
  const path = realpathSync(link);
  // A paused stream reads on until it has this much.
  const options = { path, readableHighWaterMark: 1 };
  return openSocket('ws://localhost/', { createConnection: () => createConnection(options) });
}

async function openSocket(url: string, options: ClientOptions): Promise<Transport> {
  const { WebSocket } = await import('ws');
  // An error is always followed by a close.
  const socket = new WebSocket(url, { ...options, perMessageDeflate: false, maxPayload: 0 }).on('error', () => {});
  // The library's own `handshakeTimeout` does not reach a connection that it did not make.
  const signal = AbortSignal.timeout(HANDSHAKE_TIMEOUT_MS);
  await once(socket, 'open', { signal }).catch((error) => {
    socket.terminate();
    throw signal.aborted ? new Silence(`no answer in ${HANDSHAKE_TIMEOUT_MS / 1000} seconds`) : error;
  });
  return {
    listen: (onMessage, onClose) => socket.on('message', (data) => onMessage(data.toString())).on('close', onClose),
    send(text) {
      socket.resume();
      socket.send(text);
    },
    hold: (isHeld) => (isHeld ? socket.pause() : socket.resume()),
    close: () => socket.terminate(),
  };
}
