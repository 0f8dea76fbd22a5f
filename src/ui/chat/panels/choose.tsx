import { commands, press } from '../../kit/commands.ts';
import { Dialog, type Heading, Menu, type MenuItem } from '../../kit/dialog.tsx';
import { Hints } from '../../kit/page.tsx';
import { indexOrFirst, stepped } from '../../kit/scroll.ts';
import type { PanelOptions, Panels } from './panels.ts';

export interface Choice<Value> extends MenuItem {
  readonly value: Value;
  /** Where the cursor starts. */
  readonly current?: boolean;
}

export const MENU = commands<{ step?(by: number): void; close(isAccepted: boolean): void }>()({
  up: { keys: ['up', 'ctrl+p'], help: 'The choice above', when: ({ step }) => step, run: ({ step }) => step?.(-1) },
  down: { keys: ['down', 'ctrl+n'], help: 'The choice below', when: ({ step }) => step, run: ({ step }) => step?.(1) },
  accept: { keys: ['enter'], help: 'Take it; so does its number', hint: 'choose', run: ({ close }) => close(true) },
  cancel: { keys: ['escape', 'ctrl+c'], help: 'Close', hint: 'cancel', run: ({ close }) => close(false) },
});

/** Asks for one of some values. Esc gives none. */
export function choose<Value>(
  panels: Panels,
  menu: Heading & PanelOptions & { readonly choices: readonly Choice<Value>[] },
): Promise<Value | undefined> {
  const { title, detail, choices } = menu;
  let cursor = indexOrFirst(choices, ({ current }) => current);
  const step = (by: number) => {
    cursor = stepped(cursor, by, choices.length);
  };
  return panels.show<Value>(
    (done) => ({
      handle(input) {
        const numbered = input.kind === 'key' ? choices[Number(input.text) - 1] : undefined;
        if (numbered) done(numbered.value);
        else press({ step, close: (isAccepted) => done(isAccepted ? choices[cursor]?.value : undefined) }, input, MENU);
      },
      view: () => (
        <Dialog title={title} detail={detail} keptRows={Math.min(choices.length, 4) + 1}>
          <Menu items={choices} cursor={cursor} isNumbered />
          <Hints indent={2} hints={[MENU.accept, MENU.cancel]} />
        </Dialog>
      ),
    }),
    menu,
  );
}

/** The cursor starts on No. */
export async function confirm(panels: Panels, heading: Heading, no: string, yes: string): Promise<boolean> {
  const choices = [
    { label: `No, ${no}`, value: false },
    { label: `Yes, ${yes}`, value: true },
  ];
  return (await choose(panels, { ...heading, choices })) === true;
}
