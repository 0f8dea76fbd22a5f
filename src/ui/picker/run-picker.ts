import type { Env } from '../../base/paths.ts';
import type { Tty } from '../../terminal/tty.ts';
import { FullScreen } from '../full-screen.ts';
import type { LiveDrawings } from '../live-drawings.ts';
import { takeKeys } from '../take-keys.ts';
import type { PreviewSources } from '../tasks/preview.ts';
import { Preview } from '../tasks/preview.ts';
import type { Picker } from './picker.ts';
import { pickerRows } from './picker-rows.ts';

/** Gives the id of the thread that the user chose, or nothing when they quit. */
export async function runPicker(
  picker: Picker,
  { tty, drawings, env }: { tty: Tty; drawings: LiveDrawings; env: Env },
): Promise<string | undefined> {
  const { tasks, list, search, dialogue } = picker;
  const preview = new Preview(tasks);
  let exchange: PreviewSources['exchange'];
  const screen = new FullScreen(tty, (size) => {
    preview.follow(list.current?.task.id);
    const sources = { preview: preview.state.get(), drawings, progress: drawings.progress.get(), exchange };
    return pickerRows(picker, { ...sources, env, now: Date.now() }, size);
  });
  const stores = [tasks.state, list.options, search.running, dialogue.state, preview.state, drawings.progress];
  const subscriptions = stores.map((store) => store.subscribe(screen.invalidate));
  dialogue.attempt(tasks.load());
  void import('../tasks/exchange-rows.ts').then((loaded) => {
    exchange = loaded;
    screen.invalidate();
  });
  search.resume();

  const id = await takeKeys<string | undefined>(tty, screen, undefined, (input, leave) => picker.handle(input, leave));

  search.stop();
  for (const unsubscribe of subscriptions) unsubscribe();
  screen.close();
  preview.follow(undefined);
  return id;
}
