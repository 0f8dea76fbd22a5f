import { CodexyError } from '../../../base/errors.ts';
import { formatNumber, formatSeconds } from '../../../base/text.ts';
import type { OutputOf } from '../../../bridge/host.ts';
import type { Needs } from '../context.ts';
import { confirm } from '../panels/choose.tsx';
import { type Field, reportRows } from './report-rows.ts';

type Goal = OutputOf<'setGoal'>;

const STATES: Record<Goal['status'], string> = {
  active: 'active; /goal pause stops it after this turn',
  paused: 'paused; /goal resume goes on',
  blocked: 'blocked; /goal resume goes on',
  usageLimited: 'stopped by the usage limit; /goal resume goes on',
  budgetLimited: 'out of its token budget',
  complete: 'complete',
};

export async function goal(
  chat: Needs<'feed' | 'composer' | 'panels' | 'print' | 'say'>,
  argument: string,
): Promise<void> {
  const { feed } = chat;
  const current = await feed.call('goal');
  const word = argument.toLowerCase();
  if (!['', 'show', 'pause', 'resume', 'clear'].includes(word)) {
    if (
      current &&
      current.status !== 'complete' &&
      !(await confirm(
        chat.panels,
        { title: 'Replace the unfinished goal?', detail: current.objective },
        'keep it',
        'replace it',
      ))
    )
      return chat.composer.restore(`/goal ${argument}`);
    return show(chat, await feed.call('setGoal', { status: 'active', objective: argument }));
  }
  if (!current) {
    const [problem, remedy] = ['This thread has no goal.', '/goal OBJECTIVE sets one.'];
    if (word === 'pause' || word === 'resume') throw new CodexyError('no_goal', problem, remedy);
    return chat.say('info', `${problem} ${remedy}`);
  }
  if (word === 'clear') {
    await feed.call('clearGoal');
    return chat.say('info', `Cleared the goal: ${current.objective}`);
  }
  const status = word === 'pause' ? 'paused' : word === 'resume' && 'active';
  show(chat, status ? await feed.call('setGoal', { status }) : current);
}

function show({ print }: Needs<'print'>, { objective, status, tokensUsed, tokenBudget, timeUsedSeconds }: Goal): void {
  const budget = tokenBudget === null ? '' : ` of ${formatNumber(tokenBudget)}`;
  const fields: Field[] = [
    ['Objective', objective],
    ['State', STATES[status] ?? status],
    ['Used', `${formatNumber(tokensUsed)}${budget} tokens in ${formatSeconds(timeUsedSeconds)}`],
  ];
  print(({ width }) => reportRows('Goal', fields, width));
}
