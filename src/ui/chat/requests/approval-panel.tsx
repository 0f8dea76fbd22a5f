import { wrapRow } from '../../../markdown/wrap.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import type { Approval, Decision } from '../../../thread/model.ts';
import { type Command, keyOf, press } from '../../kit/commands.ts';
import { Rows } from '../../kit/rows.tsx';
import type { Panel } from '../panels/panels.ts';

const QUESTIONS = {
  command: 'Run this command?',
  patch: 'Apply these changes?',
  access: 'Grant this access?',
  tool: 'Allow this tool call?',
  form: 'Do you agree?',
};

const deciding = (decision: Decision, keys: string[], help: string): Command<(decision: Decision) => void> => ({
  keys,
  help,
  run: (decide) => decide(decision),
});

export const APPROVAL = {
  once: deciding('once', ['y'], 'Yes'),
  session: deciding('session', ['a'], 'Yes, for the rest of this session'),
  prefix: deciding('prefix', ['p'], 'Yes, and always for commands that start with this prefix'),
  decline: deciding('decline', ['n', 'd'], 'No, and let Codex go on'),
  cancel: deciding('cancel', ['escape', 'ctrl+c'], 'No, and stop the turn'),
};

function questionOf({ subject, decisions }: Approval): string {
  if (subject.kind === 'patch' && !decisions.includes('once'))
    return 'codexy was not told what this patch changes. Open its task on the agents page, or refuse it.';
  if (!decisions.includes('once'))
    return 'codexy cannot fill in this form. Answer it in another Codex app, or refuse it.';
  return subject.kind === 'form' && subject.link
    ? 'Open the link above in your browser. Go on?'
    : QUESTIONS[subject.kind];
}

/** What a decision leaves to be said, where the item that follows does not show it. */
export function grantOf({ subject }: Approval, decision: Decision): string | undefined {
  if (decision === 'prefix' && subject.kind === 'command')
    return `You allowed, for good, commands that start with ${subject.prefix}`;
  if (decision === 'session') return 'You allowed this for the rest of the session.';
  if (subject.kind !== 'access' && subject.kind !== 'form') return undefined;
  return decision === 'once' ? 'You agreed.' : 'You refused.';
}

/** The question and its keys. What would be allowed is printed whole just above it, in the transcript. */
export function approvalPanel(approval: Approval, bySubagent: boolean, answer: (decision: Decision) => void): Panel {
  const { subject, reason = '', decisions } = approval;
  const label = (decision: Decision) =>
    decision === 'prefix' && subject.kind === 'command'
      ? `Yes, and always for commands that start with ${paint.bold(safeLine(subject.prefix ?? ''))}`
      : APPROVAL[decision].help;
  const asker = bySubagent ? paint.dim(' (asked by a subagent)') : '';
  const decide = (wanted: Decision | undefined) => {
    // Where a request cannot stop the turn, Esc still refuses it.
    const decision = wanted === 'cancel' && !decisions.includes(wanted) ? 'decline' : wanted;
    if (decision && decisions.includes(decision)) answer(decision);
  };
  const rowsAt = (width: number) => [
    ...wrapRow(`${paint.bold(questionOf(approval))}${asker} ${safeLine(reason)}`, width - 2).slice(0, 3),
    ...decisions.map((decision) => paint.cyan.bold(`${keyOf(APPROVAL[decision]).padEnd(4)} `) + label(decision)),
  ];
  return {
    view: ({ columns }) => <Rows marginLeft={2} rows={rowsAt(columns)} />,
    handle: (input) => press(decide, input, APPROVAL) || decide(decisions[Number(input.text) - 1]),
  };
}
