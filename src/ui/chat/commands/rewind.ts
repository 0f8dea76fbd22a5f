import { CodexyError, messageOf } from '../../../base/errors.ts';
import { count, cut, formatChange, oneLine } from '../../../base/text.ts';
import type { InputOf, OutputOf } from '../../../bridge/host.ts';
import { needIdle } from '../../../thread/model.ts';
import { draftOf } from '../../field/attachments.ts';
import type { Needs } from '../context.ts';
import { type Choice, choose } from '../panels/choose.tsx';
import { describeOutcome, outcomeRows, type Plan, previewRows } from './rewind-rows.ts';

type Chat = Needs<'feed' | 'panels' | 'composer' | 'hint' | 'print' | 'leave' | 'holdKeys'>;
type Point = OutputOf<'listPrompts'>['turns'][number];
type Way = Pick<InputOf<'rewindChat'>, 'only' | 'overwrite'>;

const LABEL_LENGTH = 60;

const labelOf = ({ prompt }: Point) =>
  prompt ? cut(oneLine(prompt.text), LABEL_LENGTH) || 'An image' : 'A turn with no prompt';

function describeChanges({ checkpoint }: Point): string | undefined {
  if (!checkpoint) return undefined;
  const { size, problem } = checkpoint;
  if (!size) return problem === undefined ? 'its end was not saved' : 'no checkpoint';
  return size.files > 0 ? formatChange(size) : 'no changes';
}

/** Goes back to before a turn, whose prompt returns to the composer. `argument` may be its number, or `undo`. */
export async function rewind(chat: Chat, argument: string): Promise<void> {
  const { feed } = chat;
  needIdle(feed.get().thread);
  const { turns, canUndo } = await feed.call('listPrompts');
  if (argument === 'undo' && !canUndo) return chat.hint('There is no rewind to undo');
  if (turns.length === 0 && !canUndo) return chat.hint('There is no earlier prompt');
  const chosen = argument
    ? argument === 'undo'
      ? argument
      : turns[Number(argument) - 1]
    : await chooseTurn(chat, turns, canUndo);
  if (!chosen && argument)
    throw new CodexyError(
      'usage',
      `There is no turn ${argument}: the thread has ${count(turns.length, 'turn')}.`,
      'Give its number, `undo`, or nothing.',
    );
  if (!chosen) return;
  const point = chosen === 'undo' ? undefined : chosen;
  const taken = point ? turns.slice(turns.indexOf(point)).map(labelOf) : [];
  if (point && feed.missing.rewindChat) return revertRemote(chat, point, taken);
  const turn = point?.turnId;
  const { plan, only } = await preview(chat, turn);
  if (plan.applied) return finish(chat, plan, undefined, [], plan.warnings.join(' '));
  const title = point ? `Go back to before “${labelOf(point)}”?` : 'Undo the last rewind?';
  chat.print(({ width }) =>
    previewRows(
      point ? `Going back to before “${labelOf(point)}” would` : 'Undoing the last rewind would',
      plan,
      width,
    ),
  );
  const way = await choose(chat.panels, { title, choices: waysOf(plan, point) });
  if (way)
    await chat.holdKeys(async () =>
      finish(
        chat,
        await feed.call('rewindChat', { turn, only, ...way, previewed: plan.state, apply: true }),
        point,
        taken,
      ),
    );
}

/** Where the files cannot be worked out, the conversation can still go back. */
async function preview({ feed }: Chat, turn: string | undefined): Promise<Pick<Way, 'only'> & { plan: Plan }> {
  try {
    return { plan: await feed.call('rewindChat', { turn }) };
  } catch (error) {
    const plan = await feed.call('rewindChat', { turn, only: 'conversation' });
    return { plan: { ...plan, warnings: [`The files cannot be restored. ${messageOf(error)}`] }, only: 'conversation' };
  }
}

const chooseTurn = ({ panels, feed }: Chat, turns: readonly Point[], canUndo?: boolean) =>
  choose<Point | 'undo'>(panels, {
    title: 'Go back to which prompt?',
    detail: feed.missing.rewindChat
      ? 'Codex forgets it and all that followed. Files are not changed.'
      : `A preview comes first.${turns.some(({ checkpoint }) => checkpoint?.problem === '') ? ' /checkpoints covers the turns of other programs too.' : ''}`,
    choices: [
      ...turns.map((value) => ({
        label: labelOf(value),
        description: describeChanges(value),
        value,
        current: value === turns.at(-1),
      })),
      ...(canUndo ? [{ label: 'Undo the last rewind', value: 'undo' as const }] : []),
    ],
  });

function waysOf({ files, turns }: Plan, point: Point | undefined): Choice<Way | undefined>[] {
  const conflicts = files.filter(({ conflict }) => conflict).length;
  const hasFiles = conflicts > 0 || files.some(({ action }) => action !== 'skip');
  const all = !point ? 'Undo it' : hasFiles ? 'The conversation and the files' : 'The conversation';
  const apart: Choice<Way>[] = [
    { label: 'Only the conversation', value: { only: 'conversation' } },
    { label: 'Only the files', value: { only: 'files' } },
  ];
  const overwrite = {
    label: `${all}, with the ${count(conflicts, 'conflict')}`,
    description: 'overwrites your later edits there',
    value: { overwrite: true },
  };
  return [
    { label: all, value: {} },
    ...(hasFiles && point && turns > 0 ? apart : []),
    ...(conflicts > 0 ? [overwrite] : []),
    { label: 'Nothing', value: undefined },
  ];
}

function finish(
  { feed, leave, print, composer }: Chat,
  outcome: Plan,
  point: Point | undefined,
  taken: readonly string[],
  notice = describeOutcome(outcome, !point),
): void {
  const { threadId, turns } = outcome;
  const draft = turns > 0 && point?.prompt ? draftOf(point.prompt) : undefined;
  if (threadId !== feed.get().thread.id) {
    leave({ threadId, draft, notice });
    return;
  }
  print(({ width }) => outcomeRows(notice, turns > 0 ? taken : [], width));
  if (draft) composer.restore(draft);
}

async function revertRemote(chat: Chat, { turnId, prompt }: Point, taken: readonly string[]): Promise<void> {
  const draft = prompt && draftOf(prompt);
  if (!(await chat.feed.call('revertChat', { turnId }))) {
    const notice =
      'Codex cannot shorten that thread, so this is a fork that ends before the chosen prompt. Files are not changed.';
    return chat.leave({ ...(await chat.feed.call('forkChat', { beforeTurnId: turnId })), draft, notice });
  }
  const notice = `Took back ${count(taken.length, 'turn')}, which Codex no longer sees. Files are not changed.`;
  chat.print(({ width }) => outcomeRows(notice, taken, width));
  if (draft) chat.composer.restore(draft);
}
