import { messageOf } from '../../base/errors.ts';
import type { Bridge } from '../../bridge/bridge.ts';
import { StoredTasks } from '../../bridge/tasks/stored-tasks.ts';
import { needLocalThreads, restoreThread } from '../../bridge/threads/actions.ts';
import { Picker } from './picker.ts';
import { runPicker } from './run-picker.ts';

const TITLES = { resume: 'Resume a thread', fork: 'Fork a thread' };

/** Gives a thread that can be opened: one from the archive is restored first. */
export async function pickThread(
  installation: Bridge['installation'],
  surface: Parameters<typeof runPicker>[1],
  { verb, folder, all }: { verb: keyof typeof TITLES; folder: string; all?: boolean },
): Promise<string | undefined> {
  needLocalThreads(installation);
  const tasks = new StoredTasks(installation);
  const picker = new Picker(tasks, { title: TITLES[verb], verb, folder, restores: true });
  picker.list.show({ hidesInternal: true });
  if (all) picker.list.show({ folder: undefined });
  try {
    for (;;) {
      const id = await runPicker(picker, surface);
      try {
        if (id && picker.list.options.get().shelf === 'archive') await restoreThread(installation, id);
        return id;
      } catch (error) {
        picker.dialogue.say('error', messageOf(error));
      }
    }
  } finally {
    tasks.close();
  }
}
