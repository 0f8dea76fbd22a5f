// All commands by where they work, and the `[keys]` setting that rebinds them.

import { CodexyError } from '../base/errors.ts';
import { parseKey, SUSPEND_KEY } from '../terminal/key-names.ts';
import { ARCHIVE, BIN, LIST, TASKS } from './agents/commands.ts';
import { MESSAGE, NEW_TASK } from './agents/task-composer.ts';
import { CHAT } from './chat/commands/table.ts';
import { COMPLETION } from './chat/composer/completions.ts';
import { COMPOSER } from './chat/composer/composer-input.ts';
import { HISTORY } from './chat/composer/search-history.tsx';
import { MENU } from './chat/panels/choose.tsx';
import { APPROVAL } from './chat/requests/approval-panel.tsx';
import { FORM } from './chat/requests/form-panel.tsx';
import { FIELD } from './field/text-field.ts';
import { type Commands, keyLabel } from './kit/commands.ts';
import { ENTRY } from './kit/field.tsx';
import { QUESTION } from './kit/notices.ts';
import { ATTEMPTS } from './landing/attempts.ts';
import { LAND } from './landing/landing.ts';
import { PICKER } from './picker/picker.ts';
import { REVIEW, VERDICT } from './review/commands.ts';
import { TRAJECTORY } from './trajectory/commands.ts';
import { INSPECTOR } from './trajectory/inspector-commands.ts';
import { GRAPH, LEDGER, TIME } from './trajectory/view-commands.ts';

export const KEYS = {
  ...{ field: FIELD, chat: CHAT, composer: COMPOSER, completion: COMPLETION, history: HISTORY },
  ...{ menu: MENU, approval: APPROVAL, form: FORM, entry: ENTRY, question: QUESTION, picker: PICKER },
  ...{ list: LIST, tasks: TASKS, bin: BIN, archive: ARCHIVE, message: MESSAGE, newTask: NEW_TASK },
  ...{ review: REVIEW, verdict: VERDICT, land: LAND, attempts: ATTEMPTS },
  ...{ trajectory: TRAJECTORY, ledger: LEDGER, inspector: INSPECTOR, time: TIME, graph: GRAPH },
} satisfies Record<string, Commands>;

type Place = keyof typeof KEYS;

/** The places that have the keys at the same time. */
const TOGETHER: Place[][] = [
  ['chat', 'composer', 'field'],
  ['entry', 'message', 'newTask', 'composer', 'field'],
  ['list', 'tasks'],
  ['list', 'bin'],
  ['list', 'archive'],
  ['review', 'verdict'],
  ['land', 'field'],
  ['trajectory', 'ledger', 'time'],
  ['trajectory', 'graph'],
  ['trajectory', 'inspector'],
];
/** These work at an approval too. */
const AT_APPROVAL = ['chat.trajectory', 'chat.latestCall', 'chat.redraw'];
/** These follow `chat.send`, unless they are given keys of their own. */
const SENDING = ['entry.accept', 'land.land'];
/** Most terminals send these as another key. */
const SENT_AS: Record<string, string> = { 'ctrl+m': 'Enter', 'ctrl+i': 'Tab', 'ctrl+[': 'Esc' };
/** Where a plain character is text. */
const TYPED: Place[] = [
  'land',
  'field',
  'chat',
  'composer',
  'completion',
  'history',
  'menu',
  'form',
  'entry',
  'message',
  'newTask',
  'picker',
];

const ROWS = (Object.entries(KEYS) as [Place, Commands][]).flatMap(([place, table]) =>
  Object.entries(table).map(([name, command]) => ({
    id: `${place}.${name}`,
    place,
    command,
    defaults: command.keys ?? [],
  })),
);

/** Gives the named commands their keys and the others their defaults, or refuses all. `source` is the settings file. */
export function rebind(wanted: Readonly<Record<string, readonly string[]>>, source: string): void {
  const refuse = (problem: string, remedy: string) =>
    new CodexyError('bad_settings', `${source}: [keys] ${problem}.`, remedy);
  const unknown = Object.keys(wanted).find((id) => !ROWS.some((row) => row.id === id));
  if (unknown !== undefined) {
    const near = ROWS.filter(({ place }) => unknown.split('.')[0] === place).map(({ id }) => id);
    const choices = near.length > 0 ? near : Object.keys(KEYS).map((place) => `${place}.…`);
    throw refuse(`${unknown} is not a command`, `Choose from ${choices.join(', ')}.`);
  }
  const rows = ROWS.map((row) => {
    const keys = (wanted[row.id] ?? (SENDING.includes(row.id) ? wanted['chat.send'] : undefined))?.map((text) => {
      const key = parseKey(text);
      if (key) return key;
      throw refuse(
        `${row.id}: "${text}" is not a key`,
        'Write it as in "ctrl+j", "alt+left", "shift+tab", "f3" or "x".',
      );
    });
    return { ...row, keys: keys ?? row.defaults };
  });
  for (const { id, place, keys, defaults } of rows) {
    for (const key of keys.filter((each) => !defaults.includes(each))) {
      const beside = [place, ...TOGETHER.filter((places) => places.includes(place)).flat()];
      const meets = (row: (typeof rows)[number]) =>
        beside.includes(row.place) ||
        (place === 'approval' && AT_APPROVAL.includes(row.id)) ||
        (row.place === 'approval' && AT_APPROVAL.includes(id));
      const other = rows.find((row) => row.id !== id && meets(row) && row.keys.includes(key));
      const clash = `${id}: ${keyLabel(key)} is`;
      if (other)
        throw refuse(`${clash} also the key of ${other.id}`, `Choose another, or give ${other.id} other keys too.`);
      if (SENT_AS[key]) throw refuse(`${clash} what most terminals send for ${SENT_AS[key]}`, 'Choose another.');
      if (key === SUSPEND_KEY) throw refuse(`${clash} the key that suspends codexy`, 'Choose another.');
      if ([...key].length === 1 && TYPED.includes(place))
        throw refuse(`${clash} typed as text there`, 'Add ctrl or alt.');
    }
  }
  for (const { command, keys } of rows) command.keys = keys;
}
