import { startStandIn } from './stand-in-server.ts';

/** Answers on the lab's control socket as Codex 0.130.0 does, which has no `server/diagnostics`. */
export async function startOldServer(lab) {
  const results = {
    initialize: { userAgent: 'codexy/0.130.0 (Debian 12.0.0; x86_64) xterm (codexy; 0.1.0)' },
    'thread/loaded/list': { data: [], nextCursor: null },
  };
  const sockets = await startStandIn(lab);
  sockets.on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, method } = JSON.parse(data);
      const error = { code: -32600, message: `Invalid request: unknown variant \`${method}\`` };
      if (id !== undefined)
        socket.send(JSON.stringify(results[method] ? { id, result: results[method] } : { id, error }));
    }),
  );
}
