import { Box } from 'ink';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { isRunning, type Task } from '../../thread/task.ts';
import { COMPOSER } from '../chat/composer/composer-input.ts';
import { UnderComposer } from '../chat/composer/under-composer.tsx';
import { FIELD } from '../field/text-field.ts';
import { keyOf } from '../kit/commands.ts';
import { ENTRY, Field } from '../kit/field.tsx';
import { type Hint, Hints } from '../kit/page.tsx';
import { Rows, useWindow } from '../kit/rows.tsx';
import { DOT, modelLabel, proseRows } from '../kit/text-rows.ts';
import { type Choices, MESSAGE, NEW_TASK, type TaskComposer } from './task-composer.ts';

const SIGNS = { '/': 'commands', '@': 'files and skills' };

interface Props {
  readonly composer: TaskComposer;
  readonly tasks: readonly Task[];
  readonly placeholder: string;
  readonly maxRows: number;
}

/** A message in the writing, and under it what was chosen for it. */
export function ComposerView({ composer, tasks, placeholder, maxRows }: Props) {
  const size = useWindow();
  const { panel } = composer.panels.shown.get();
  if (panel) return panel.view(size);
  const { cwd, threadId, host } = composer.recipient;
  const choices = composer.choices.get();
  const isNew = threadId === undefined;
  const isHere = isNew && !choices.worktree && !choices.attempts;
  const isShared =
    isHere && tasks.some((task) => isRunning(task.status) && task.host === host && overlap(task.cwd, cwd));
  const advice = `Another task is working in this folder. ${keyOf(NEW_TASK.worktree)} gives this one a worktree.`;
  const words = choiceWords(choices, isNew);
  const notes = [
    ...(words.length > 0 ? [words.join(DOT)] : []),
    ...(isShared ? proseRows(advice, size.columns - 3, paint.yellow) : []),
  ];
  const hints: Hint<TaskComposer>[] = [
    [ENTRY.accept, 'send'],
    isNew && NEW_TASK.worktree,
    MESSAGE.plan,
    !composer.draft.field.text && [COMPOSER.shortcuts, 'keys'],
    [FIELD.newline, 'new line'],
    [ENTRY.leave, 'keep as a draft'],
  ];
  return (
    <>
      <Field field={composer.draft.field} mark=" › " placeholder={placeholder} maxRows={maxRows} />
      <Box flexDirection="column" flexShrink={0} marginLeft={1}>
        <UnderComposer input={composer.input} commands={Object.values(composer.commands)} signs={SIGNS} />
      </Box>
      {notes.length > 0 && <Rows marginLeft={3} rows={notes} />}
      <Hints of={composer} hints={hints} />
    </>
  );
}

/** Whether they are one folder, or one holds the other. */
const overlap = (one: string, other: string) => `${one}/`.startsWith(`${other}/`) || `${other}/`.startsWith(`${one}/`);

function choiceWords({ model, effort, planning, worktree, attempts }: Choices, isNew: boolean): string[] {
  const models = attempts?.flatMap((attempt) => attempt.model ?? []).join(', ');
  const apart = attempts ? `${attempts.length} attempts, a worktree each` : worktree && 'in a new worktree';
  const chosen = models || modelLabel({ model, effort });
  return [
    apart && paint.cyan(apart),
    planning ? paint.cyan('plan mode') : planning === false && !isNew && paint.cyan('plan mode off'),
    chosen && paint.cyan(safeLine(chosen)),
  ].filter((word): word is string => Boolean(word));
}
