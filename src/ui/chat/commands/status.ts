import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../base/errors.ts';
import { shortenPath } from '../../../base/paths.ts';
import { formatNumber } from '../../../base/text.ts';
import type { ChatFeed } from '../../../bridge/host.ts';
import { contextLeft, type Thread, type Tokens } from '../../../thread/model.ts';
import { describeLimit, type RateLimit } from '../../../thread/usage.ts';
import { FIELD } from '../../field/text-field.ts';
import { type Command, type Commands, keyOf, WINDOW } from '../../kit/commands.ts';
import { modelLabel } from '../../kit/text-rows.ts';
import { COMPOSER } from '../composer/composer-input.ts';
import type { Needs } from '../context.ts';
import { describePermissions } from './permissions.ts';
import { type Field, reportRows } from './report-rows.ts';

/** Rate limits come over the network, and the rest should not wait long for them. */
const ACCOUNT_MS = 4000;

export async function showStatus({ feed, env, print }: Needs<'feed' | 'env' | 'print'>): Promise<void> {
  const account = await accountFields(feed);
  const { thread } = feed.get();
  const fields: Field[] = [
    ['Thread', thread.id],
    ['Name', thread.name],
    ['Folder', thread.cwd && shortenPath(thread.cwd, env)],
    ['Model', modelLabel(thread)],
    ['Mode', thread.planning ? 'Plan' : undefined],
    ['Permissions', thread.permissions && describePermissions(thread.permissions)],
    ['Tokens', thread.usage ? describeTokens(thread.usage.total) : 'none recorded yet'],
    ['Context', describeContext(thread)],
    ...account,
  ];
  print(({ width }) => reportRows('Status', fields, width));
}

async function accountFields(feed: ChatFeed): Promise<Field[]> {
  const fields: Field[] = [];
  const read = async () => {
    const { name, hasLimits } = await feed.call('account');
    fields.push(['Account', name]);
    if (hasLimits) fields.push(...(await feed.call('rateLimits')).map((limit) => limitField(limit, Date.now())));
    return undefined;
  };
  const problem = await Promise.race([read().catch(messageOf), sleep(ACCOUNT_MS, 'No answer came.', { ref: false })]);
  return [...fields, [fields.length > 0 ? 'Limits' : 'Account', problem && `not available. ${problem}`]];
}

export const limitField = (limit: RateLimit, now: number): Field => ['Limit', describeLimit(limit, now)];

function describeTokens({ total, input, cachedInput, output, reasoning }: Tokens): string {
  const figure = (amount: number | undefined, what: string) => (amount ? `${formatNumber(amount)} ${what}` : '');
  const part = (whole: string, share: string) => (share ? `${whole} (${share})` : whole);
  return [
    `${formatNumber(total)} in all`,
    part(figure(input, 'in'), figure(cachedInput, 'cached')),
    part(figure(output, 'out'), figure(reasoning, 'reasoning')),
  ]
    .filter(Boolean)
    .join(' · ');
}

function describeContext(thread: Thread): string | undefined {
  const { last, contextWindow } = thread.usage ?? {};
  const left = contextLeft(thread);
  if (left === undefined || !last || !contextWindow) return undefined;
  return `${Math.round(left * 100)}% left (${formatNumber(last.total)} of ${formatNumber(contextWindow)} used)`;
}

const keyFields = (...tables: Record<string, Pick<Command, 'keys' | 'help' | 'keyHelp'>>[]) =>
  tables
    .flatMap((table) => Object.values(table))
    .flatMap((command): Field[] => (command.keys?.length ? [[keyOf(command), command.keyHelp ?? command.help]] : []));

/** The commands come last, where they stay in view. */
export function showHelp({ print }: Needs<'print'>, chat: Commands): void {
  const named = Object.values(chat).flatMap(({ slash, help }): Field[] => (slash ? [[`/${slash}`, help]] : []));
  print(({ width }) => reportRows('Editing', keyFields(FIELD, COMPOSER), width));
  print(({ width }) => reportRows('Keys', keyFields(chat, WINDOW), width));
  print(({ width }) => reportRows('Commands', named, width));
}
