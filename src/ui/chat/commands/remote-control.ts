import { CodexyError } from '../../../base/errors.ts';
import { formatTimeLeft } from '../../../base/text.ts';
import type { Needs } from '../context.ts';
import { type Field, reportRows } from './report-rows.ts';

const WISHES = new Map([
  ['', true],
  ['on', true],
  ['off', false],
  ['status', undefined],
]);
const STATES = {
  disabled: 'off; /rc turns it on',
  connecting: 'on, and not yet connected; /rc asks again',
  connected: 'on for every task of this server, until /rc off',
  errored: 'on, but the relay cannot be reached; /rc tries again',
};

export async function remoteControl({ feed, print }: Needs<'feed' | 'print'>, argument: string): Promise<void> {
  const wish = argument.toLowerCase();
  if (!WISHES.has(wish)) throw new CodexyError('usage', `/rc does not know “${argument}”.`, 'Write on, off or status.');
  const { status, serverName, pairing } = await feed.call('remoteControl', { isOn: WISHES.get(wish) });
  const fields: Field[] = [
    ['State', STATES[status] ?? status],
    ['Machine', status === 'disabled' ? undefined : serverName],
    ['Pairing code', pairing && `${pairing.code} (${formatTimeLeft(pairing.expiresAt - Date.now())})`],
    ['Next', pairing && 'Enter the code in Codex in the ChatGPT app. A paired device can run commands here.'],
  ];
  print(({ width }) => reportRows('Remote control', fields, width));
}
