import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { signIn } from '../../support/chatgpt.ts';
import { openLab } from '../../support/lab.ts';

test("/rc turns Codex's remote control on and off, on a server that codexy started", async () => {
  const relay = createServer(({ url }, response) => {
    const enrolled = {
      server_id: 's',
      environment_id: 'e',
      remote_control_token: 't',
      expires_at: new Date(Date.now() + 600_000),
    };
    const body = JSON.stringify({ ...enrolled, pairing_code: 'long', manual_pairing_code: 'ABCD-1234' });
    response.writeHead(url.includes('/remote/control/') ? 200 : 404).end(body);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const sockets = new WebSocketServer({ server: relay });
  const lab = await openLab({}, { chatgpt_base_url: `http://127.0.0.1:${relay.address().port}/backend-api/` });
  lab.onClose(() => relay.close().closeAllConnections());
  signIn(lab.home);
  const chat = lab.open();
  await chat.until('ready');
  chat.submit('/rc');
  await chat.until(/Pairing code +ABCD-1234/);
  expect(sockets.clients.size).toBe(1);
  chat.submit('/rc off');
  await chat.until('off; /rc turns it on');
  await expect.poll(() => sockets.clients.size).toBe(0);
});
