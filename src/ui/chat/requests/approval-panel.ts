import { wrapRow } from '../../../markdown/wrap.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import type { Approval, Decision } from '../../../thread/model.ts';
import { actionFor, KEYS, keyOf } from '../../keys.ts';
import type { Panel } from '../panels/panels.ts';

const QUESTIONS = {
  command: 'Run this command?',
  patch: 'Apply these changes?',
  access: 'Grant this access?',
  tool: 'Allow this tool call?',
  form: 'Do you agree?',
};

function questionOf({ subject, decisions }: Approval): string {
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
      : KEYS.approval[decision].help;
  const asker = bySubagent ? paint.dim(' (asked by a subagent)') : '';
  return {
    rows: (width) =>
      [
        ...wrapRow(`${paint.bold(questionOf(approval))}${asker} ${safeLine(reason)}`, width - 2).slice(0, 3),
        ...decisions.map((decision) => paint.cyan.bold(fit(keyOf(KEYS.approval[decision]), 5)) + label(decision)),
      ].map((row) => `  ${row}`),
    handle(input) {
      const wanted = actionFor('approval', input) ?? decisions[Number(input.text) - 1];
      // Where a request cannot stop the turn, Esc still refuses it.
      const decision = wanted === 'cancel' && !decisions.includes(wanted) ? 'decline' : wanted;
      if (decision && decisions.includes(decision)) answer(decision);
    },
  };
}
