import { beforeEach, expect, test, vi } from 'vitest';
import { RpcClient } from '../../../src/codex/rpc/client.ts';

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  return () => vi.useRealTimers();
});

/** A server that answers only the methods in `answered`. */
async function openClient(answered, listener?) {
  let receive;
  const transport = {
    listen: (onMessage) => (receive = onMessage),
    send(text) {
      const { id, method } = JSON.parse(text);
      if (answered.has(method)) receive(JSON.stringify({ id, result: { userAgent: '' } }));
    },
    close() {},
  };
  return RpcClient.open(transport, listener);
}

test('a call that a live server never answers has a deadline', async () => {
  const client = await openClient(new Set(['initialize', 'thread/loaded/list']));
  const call = client.call('model/list', {}).catch(({ code }) => code);
  vi.advanceTimersByTime(299_000);
  expect(await Promise.race([call, 'waiting'])).toBe('waiting');
  vi.advanceTimersByTime(1000);
  expect(await call).toBe('engine_timeout');
});

test('silence ends a connection within 15 seconds, unless a page waits it out', async () => {
  const heard = [];
  const lone = await openClient(new Set(['initialize']));
  await openClient(new Set(['initialize']), { silent: (error) => heard.push(error.code) });
  const call = lone.call('model/list', {}).catch(({ code }) => code);
  vi.advanceTimersByTime(15_000);
  expect([await call, heard]).toEqual(['server_silent', ['server_silent']]);
});
