import { paint } from '../../../terminal/style.ts';
import { type Answers, describeAnswer, type Field } from '../../../thread/form.ts';
import type { Reply } from '../../../thread/model.ts';
import { actionFor } from '../../keys.ts';
import { hang, proseRows } from '../../text-rows.ts';
import type { ChatContext } from '../context.ts';
import { MARKS } from '../transcript/item-rows.ts';
import { FormPanel } from './form-panel.ts';

/** Gives the reply, or none when `resolved` comes first. Typed text that was not sent goes to the composer. */
export async function askForm(chat: ChatContext, fields: readonly Field[], resolved: AbortSignal) {
  const { panels, composer, tty } = chat;
  let panel: FormPanel | undefined;
  const rescue = () => {
    const begun = panel?.steps.filter(({ typed }) => typed.trim()) ?? [];
    const kept = begun.filter(({ field }) => !field.secret).map(({ typed }) => typed);
    if (kept.length > 0) composer.restore(kept.join('\n'));
    panel = undefined;
    return { begun, kept };
  };
  // On a signal or a crash this comes before the draft is saved.
  process.prependListener('exit', rescue);
  tty.ending.addEventListener('abort', rescue);
  const reply = await panels.show<Reply>(
    (close) => {
      panel = new FormPanel(fields, close, panels.redraw);
      return panel;
    },
    { signal: resolved, unasked: true },
  );
  process.off('exit', rescue);
  tty.ending.removeEventListener('abort', rescue);
  if (typeof reply === 'object') {
    chat.print(({ width }) => answerRows(fields, reply, width));
    return reply;
  }
  const { begun, kept } = rescue();
  const words = [
    reply ? 'You did not answer.' : 'This was answered in another window, or withdrawn.',
    kept.length > 0 && 'What you typed is in the composer.',
    kept.length < begun.length && 'The secret that you typed was dropped.',
  ];
  chat.say(reply || begun.length === 0 ? 'info' : 'warning', words.filter(Boolean).join(' '));
  // The rest of a secret must not land in the composer, where Enter would send it.
  if (!reply && kept.length < begun.length) await swallowTyping(chat);
  return reply;
}

function swallowTyping({ panels }: ChatContext): Promise<unknown> {
  return panels.show((close) => ({
    rows: (width) => hang('  ', proseRows('The secret is no longer asked for. Enter goes on.', width - 2, paint.bold)),
    handle: (input) => actionFor('menu', input) && close(),
  }));
}

function answerRows(fields: readonly Field[], answers: Answers, width: number): string[] {
  const rows = fields.flatMap((field) => [
    ...proseRows(field.title, width - 4, paint.dim),
    ...hang(paint.cyan('→ '), proseRows(describeAnswer(field, answers[field.id]), width - 6)),
  ]);
  return [`${MARKS.completed} ${paint.bold('You answered')}`, ...hang(paint.dim('  └ '), rows, '    ')];
}
