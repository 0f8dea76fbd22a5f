import { follow, type Unsubscribe } from '../../base/store.ts';
import { keyOf } from '../kit/commands.ts';
import type { Surface } from '../surface.ts';
import { CHAT } from './commands/table.ts';
import type { Needs } from './context.ts';

/** Says once why images were given up, and what to do about the old rows when the colours change. */
export function followDisplay(
  chat: Needs<'tty' | 'say' | 'hint' | 'redraw'>,
  { warned, redraws }: Surface['reading'],
): Unsubscribe {
  let wasDark = chat.tty.display.get()?.tints?.isDark;
  return follow(chat.tty.display, (display) => {
    const { wasRefused, reason = '', tints } = display ?? {};
    if (wasRefused && !warned.has(reason)) chat.say('warning', `${reason}; /images tries again.`);
    if (wasRefused) warned.add(reason);
    if (wasDark !== undefined && tints && tints.isDark !== wasDark) {
      if (redraws) chat.redraw();
      else chat.hint(`${keyOf(CHAT.redraw)} prints the recent rows in the new colours`);
    }
    wasDark = tints?.isDark;
  });
}
