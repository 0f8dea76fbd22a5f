import { paint } from '../../../terminal/style.ts';
import type { DraftFile } from '../../field/draft-file.ts';
import { FIELD } from '../../field/text-field.ts';
import { keyOf } from '../../kit/commands.ts';
import { proseRows } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import type { History } from './history.ts';

/**
 * A thread's draft returns to its composer. One that a closed window left on a new chat goes to the history instead:
 * whoever opens a new chat starts typing at once, and would send both as one message.
 */
export function recoverDraft(
  { composer, print }: Needs<'composer' | 'print'>,
  file: DraftFile,
  history: History,
  isNewChat: boolean,
): void {
  let moved = 0;
  for (let text = isNewChat && file.recover('closed'); text; text = file.save() && file.recover('closed')) {
    if (!history.add(text)) {
      composer.set(text);
      return;
    }
    moved++;
  }
  const note = `${keyOf(FIELD.up)} brings back the ${moved > 1 ? 'drafts' : 'draft'} that you left unsent here.`;
  if (moved > 0) print(({ width }) => proseRows(note, width, paint.dim));
  composer.set(file.recover());
}
