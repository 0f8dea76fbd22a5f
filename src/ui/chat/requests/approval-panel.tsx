import { wrapRow } from '../../../markdown/wrap.ts';
import type { Input } from '../../../terminal/input.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { requestOf } from '../../../thread/activity.ts';
import { decisionEvents } from '../../../thread/events.ts';
import type { Approval, Decision } from '../../../thread/model.ts';
import { type Command, commands, keyOf, press, REACTION_MS } from '../../kit/commands.ts';
import { Rows } from '../../kit/rows.tsx';
import { stepped } from '../../kit/scroll.ts';
import { shortLine } from '../../kit/text-rows.ts';
import type { Panel } from '../panels/panels.ts';

/** `explain` is a refusal with a message. */
export type Answer = Decision | 'explain';

interface Keys {
  answer(answer: Answer | undefined): void;
  step(by: number): void;
  accept(): void;
  showAgents(): void;
}

const QUESTIONS = {
  command: 'Run this command?',
  patch: 'Apply these changes?',
  access: 'Grant this access?',
  tool: 'Allow this tool call?',
  form: 'Do you agree?',
};

const answering = (answer: Answer, keys: string[], help: string): Command<Keys> => ({
  keys,
  help,
  run: (panel) => panel.answer(answer),
});

export const APPROVAL = commands<Keys>()({
  once: answering('once', ['y'], 'Yes'),
  session: answering('session', ['a'], 'Yes, for the rest of this session'),
  prefix: answering('prefix', ['p'], 'Yes, and always for commands that start with this prefix'),
  decline: answering('decline', ['n', 'd'], 'No, and let Codex go on'),
  cancel: answering('cancel', ['escape', 'ctrl+c'], 'No, and stop the turn'),
  explain: answering('explain', ['t'], 'No, and tell Codex why'),
  up: { keys: ['up', 'ctrl+p'], help: 'The answer above', run: ({ step }) => step(-1) },
  down: { keys: ['down', 'ctrl+n'], help: 'The answer below', run: ({ step }) => step(1) },
  accept: { keys: ['enter'], help: 'Give the answer at the cursor', run: ({ accept }) => accept() },
  agents: { keys: ['left'], help: 'Leave it waiting, and open the agents page', run: ({ showAgents }) => showAgents() },
});

function questionOf({ subject, decisions }: Approval): string {
  if (subject.kind === 'patch' && !decisions.includes('once'))
    return 'codexy was not told what this patch changes. Open its task on the agents page, or refuse it.';
  if (!decisions.includes('once'))
    return 'codexy cannot fill in this form. Answer it in another Codex app, or refuse it.';
  if (subject.kind === 'command' && subject.isInput) return 'Send this input to the running command?';
  return subject.kind === 'form' && subject.link
    ? 'Open the link above in your browser. Go on?'
    : QUESTIONS[subject.kind];
}

/** What a decision leaves to be said, where no item has it beside its title. */
export function grantOf(approval: Approval, decision: Decision, bySubagent: boolean): string | undefined {
  const { subject } = approval;
  if (decision === 'prefix' && subject.kind === 'command')
    return `You allowed, for good, commands that start with ${subject.prefix}`;
  if (!bySubagent && decisionEvents(approval, decision).length > 0) return undefined;
  if (decision === 'session') return 'You allowed this for the rest of the session.';
  return decision === 'once' ? 'You agreed.' : 'You refused.';
}

interface Surroundings {
  readonly bySubagent: boolean;
  /** Other requests came with it, so what stands just above it may be theirs. */
  isOneOfSeveral(): boolean;
  hasDraft(): boolean;
  /** Takes text that is no answer. */
  type(input: Input): void;
  showAgents(): void;
}

/** The question and its answers. What would be allowed is printed whole just above it, in the transcript. */
export function approvalPanel(approval: Approval, around: Surroundings, close: (answer: Answer) => void): Panel {
  const { subject, reason = '', decisions } = approval;
  // A message would go to the parent, and not to the subagent that asks.
  const answers: Answer[] = around.bySubagent ? [...decisions] : [...decisions, 'explain'];
  let cursor: number | undefined;
  let shownAt = 0;
  const label = (answer: Answer) =>
    answer === 'prefix' && subject.kind === 'command'
      ? `Yes, and always for commands that start with ${paint.bold(safeLine(subject.prefix ?? ''))}`
      : APPROVAL[answer].help;
  const keys: Keys = {
    answer(wanted) {
      // Where a request cannot stop the turn, Esc still refuses it.
      const answer = wanted === 'cancel' && !answers.includes(wanted) ? 'decline' : wanted;
      if (answer && answers.includes(answer)) close(answer);
    },
    step(by) {
      cursor = cursor === undefined ? (by > 0 ? 0 : answers.length - 1) : stepped(cursor, by, answers.length);
      shownAt = 0;
    },
    accept: () => performance.now() - shownAt > REACTION_MS && keys.answer(answers[cursor ?? -1]),
    showAgents: around.showAgents,
  };
  const rowsAt = (width: number) => [
    ...wrapRow(
      `${paint.bold(questionOf(approval))}${around.bySubagent ? paint.dim(' (asked by a subagent)') : ''} ${safeLine(reason)}`,
      width - 2,
    )
      .slice(0, 3)
      .map((row) => `  ${row}`),
    ...(around.isOneOfSeveral() ? [truncate(`  ${shortLine(requestOf(approval))}`, width)] : []),
    ...answers.map((answer, at) => {
      const key = paint.cyan.bold(`${keyOf(APPROVAL[answer]).padEnd(4)} `);
      return at === cursor ? paint.cyan(`› ${key}${label(answer)}`) : `  ${key}${label(answer)}`;
    }),
  ];
  return {
    // An Enter that was meant to send a draft, or was on its way already, must not approve.
    appeared() {
      cursor = around.hasDraft() ? undefined : 0;
      shownAt = performance.now();
    },
    view: ({ columns }) => <Rows rows={rowsAt(columns)} />,
    handle(input) {
      if (press(keys, input, APPROVAL)) return;
      if (input.kind === 'key' && /^\d$/.test(input.name)) keys.answer(answers[Number(input.name) - 1]);
      else if (input.text) around.type(input);
    },
  };
}
