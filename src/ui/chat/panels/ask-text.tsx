import { TextField } from '../../field/text-field.ts';
import { press } from '../../kit/commands.ts';
import { Dialog, type Heading } from '../../kit/dialog.tsx';
import { Field } from '../../kit/field.tsx';
import { Hints } from '../../kit/page.tsx';
import { MENU } from './choose.tsx';
import type { PanelOptions, Panels } from './panels.ts';

const FIELD_ROWS = 4;

/** Asks for a text. Esc gives none. A `secret` one shows as dots. */
export function askText(
  panels: Panels,
  question: Heading & PanelOptions & { readonly initial?: string; readonly secret?: boolean },
): Promise<string | undefined> {
  const field = new TextField(question.initial);
  return panels.show<string>(
    (done) => ({
      handle: (input) =>
        press({ close: (isAccepted) => done(isAccepted ? field.text : undefined) }, input, MENU) || field.handle(input),
      view: () => (
        <Dialog title={question.title} detail={question.detail}>
          <Field field={field} maxRows={FIELD_ROWS} secret={question.secret} />
          <Hints indent={2} hints={[[MENU.accept, 'done'], MENU.cancel]} />
        </Dialog>
      ),
    }),
    question,
  );
}
