import { paint } from '../../../terminal/style.ts';
import { unpack } from '../../field/attachments.ts';
import { TextField } from '../../field/text-field.ts';
import { commands, press } from '../../kit/commands.ts';
import { Dialog, Menu } from '../../kit/dialog.tsx';
import { Field } from '../../kit/field.tsx';
import { Hints } from '../../kit/page.tsx';
import { Rows } from '../../kit/rows.tsx';
import { nearestIndex } from '../../kit/scroll.ts';
import type { Needs } from '../context.ts';
import type { History } from './history.ts';

const ROWS = 8;

export const HISTORY = commands<{ step(by: number): void; close(isAccepted: boolean): void }>()({
  accept: { keys: ['enter', 'tab'], help: 'Put it into the composer', hint: 'edit', run: ({ close }) => close(true) },
  older: { keys: ['ctrl+r', 'down', 'ctrl+n'], help: 'An older match', hint: 'older', run: ({ step }) => step(1) },
  newer: { keys: ['ctrl+s', 'up', 'ctrl+p'], help: 'A newer match', run: ({ step }) => step(-1) },
  cancel: {
    keys: ['escape', 'ctrl+c', 'ctrl+g'],
    help: 'Back to the draft',
    hint: 'cancel',
    run: ({ close }) => close(false),
  },
});

/** Puts the chosen entry into the composer. The draft that it replaces joins the history. */
export async function searchHistory(
  { panels, composer }: Needs<'panels' | 'composer'>,
  history: History,
): Promise<void> {
  const entries = history.entries().map((draft) => {
    const { text } = unpack(draft);
    return { draft, text, lowered: text.toLowerCase() };
  });
  const query = new TextField();
  let matches = entries;
  let cursor = 0;
  const step = (by: number) => {
    cursor = nearestIndex(cursor + by, matches.length);
  };
  const excerpt = ({ text, lowered }: (typeof entries)[number]) => {
    const at = lowered.indexOf(query.text.toLowerCase());
    return { label: at + query.text.length > query.width && at > 20 ? `…${text.slice(at - 20)}` : text };
  };
  const chosen = await panels.show<string>((done) => ({
    handle(input) {
      const close = (isAccepted: boolean) => done(isAccepted ? matches[cursor]?.draft : undefined);
      if (press({ step, close }, input, HISTORY) || !query.handle(input)) return;
      matches = entries.filter(({ lowered }) => lowered.includes(query.text.toLowerCase()));
      cursor = 0;
    },
    view: () => (
      <Dialog>
        <Field field={query} mark="Search history: " />
        <Menu items={matches.map(excerpt)} cursor={cursor} maxRows={ROWS} />
        {matches.length === 0 && <Rows rows={[paint.dim('  Nothing matches.')]} />}
        <Hints indent={2} hints={Object.values(HISTORY)} />
      </Dialog>
    ),
  }));
  if (chosen === undefined) return;
  history.add(composer.text);
  composer.set(chosen);
}
