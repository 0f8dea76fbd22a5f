import { CodexyError } from '../../../base/errors.ts';
import { formatNumber } from '../../../base/text.ts';
import { controlsOf, type Goal } from '../../../bridge/controls/thread-controls.ts';
import { formatSeconds } from '../../format.ts';
import type { ChatContext } from '../context.ts';
import { choose } from '../panels/choose.ts';
import { type Field, reportRows } from './report-rows.ts';

const STATES: Record<Goal['status'], string> = {
  active: 'active; /goal pause stops it after this turn',
  paused: 'paused; /goal resume goes on',
  blocked: 'blocked; /goal resume goes on',
  usageLimited: 'stopped by the usage limit; /goal resume goes on',
  budgetLimited: 'out of its token budget',
  complete: 'complete',
};

export async function goal(chat: ChatContext, argument: string): Promise<void> {
  const controls = controlsOf(chat.conversation);
  const current = await controls.goal();
  const word = argument.toLowerCase();
  if (!['', 'show', 'pause', 'resume', 'clear'].includes(word)) {
    if (current && current.status !== 'complete' && !(await mayReplace(chat, current)))
      return chat.composer.restore(`/goal ${argument}`);
    return show(chat, await controls.setGoal('active', argument));
  }
  if (!current) {
    const [problem, remedy] = ['This thread has no goal.', '/goal OBJECTIVE sets one.'];
    if (word === 'pause' || word === 'resume') throw new CodexyError('no_goal', problem, remedy);
    return chat.say('info', `${problem} ${remedy}`);
  }
  if (word === 'clear') {
    await controls.clearGoal();
    return chat.say('info', `Cleared the goal: ${current.objective}`);
  }
  const status = word === 'pause' ? 'paused' : word === 'resume' && 'active';
  show(chat, status ? await controls.setGoal(status) : current);
}

function mayReplace({ panels }: ChatContext, { objective }: Goal) {
  return choose(panels, {
    title: 'Replace the unfinished goal?',
    detail: objective,
    choices: [
      { label: 'No, keep it', value: false },
      { label: 'Yes, replace it', value: true },
    ],
  });
}

function show({ print }: ChatContext, { objective, status, tokensUsed, tokenBudget, timeUsedSeconds }: Goal): void {
  const budget = tokenBudget === null ? '' : ` of ${formatNumber(tokenBudget)}`;
  const fields: Field[] = [
    ['Objective', objective],
    ['State', STATES[status] ?? status],
    ['Used', `${formatNumber(tokensUsed)}${budget} tokens in ${formatSeconds(timeUsedSeconds)}`],
  ];
  print(({ width }) => reportRows('Goal', fields, width));
}
