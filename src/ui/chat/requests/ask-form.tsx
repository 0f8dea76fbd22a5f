import { paint } from '../../../terminal/style.ts';
import { type Answers, describeAnswer, type Field } from '../../../thread/form.ts';
import type { Reply } from '../../../thread/model.ts';
import { press } from '../../kit/commands.ts';
import { Dialog } from '../../kit/dialog.tsx';
import { hang, proseRows } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import { MENU } from '../panels/choose.tsx';
import type { PanelOptions } from '../panels/panels.ts';
import { MARKS } from '../transcript/call-rows.ts';
import { FormPanel } from './form-panel.tsx';

/** Gives the reply, or none when it is resolved elsewhere. Typed text that was not sent goes to the composer. */
export async function askForm(
  chat: Needs<'panels' | 'composer' | 'tty' | 'print' | 'say'>,
  fields: readonly Field[],
  options: PanelOptions,
) {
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
  const reply = await panels.show<Reply>((close) => {
    panel = new FormPanel(fields, close, panels.redraw);
    return panel;
  }, options);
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

function swallowTyping({ panels }: Needs<'panels'>): Promise<unknown> {
  return panels.show((close) => ({
    view: () => <Dialog title="The secret is no longer asked for. Enter goes on." />,
    handle: (input) => press({ close: () => close() }, input, MENU),
  }));
}

function answerRows(fields: readonly Field[], answers: Answers, width: number): string[] {
  const rows = fields.flatMap((field) => [
    ...proseRows(field.title, width - 4, paint.dim),
    ...hang(paint.cyan('→ '), proseRows(describeAnswer(field, answers[field.id]), width - 6)),
  ]);
  return [`${MARKS.completed} ${paint.bold('You answered')}`, ...hang(paint.dim('  └ '), rows, '    ')];
}
