// Codex's own remote control, by which a phone reaches the shared server through OpenAI's relay.
import { CodexyError } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { isRefusal, type ThreadLink } from './client.ts';

const CONNECTING = { everyMs: 100, forMs: 10_000 };

/** Without `isOn` it only asks. Turning it on also gives a code to pair a device with, once the relay has answered. */
export async function remoteControl({ client }: ThreadLink, { isOn }: { isOn?: boolean }) {
  const read = () => client.call('remoteControl/status/read', undefined);
  if (isOn) await client.call('remoteControl/enable', {}).catch(explain);
  else if (isOn === false && (await read()).status !== 'disabled') await client.call('remoteControl/disable', {});
  if (isOn) await poll(async () => (await read()).status !== 'connecting', CONNECTING);
  const { status, serverName } = await read();
  if (!isOn || status !== 'connected') return { status, serverName };
  const { manualPairingCode, pairingCode, expiresAt } = await client.call('remoteControl/pairing/start', {
    manualCode: true,
  });
  return {
    status,
    serverName,
    pairing: { code: manualPairingCode ?? pairingCode, expiresAt: Number(expiresAt) * 1000 },
  };
}

function explain(error: unknown): never {
  if (!isRefusal(error, /requires ChatGPT/)) throw error;
  throw new CodexyError('needs_chatgpt', 'Remote control needs a ChatGPT sign-in.', '/login makes one.');
}
