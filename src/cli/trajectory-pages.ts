import { messageOf } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import type { Bridge } from '../bridge/bridge.ts';
import { needLocal } from '../bridge/local-only.ts';
import type { TrajectorySource } from '../bridge/trajectory/source.ts';
import type { Tty } from '../terminal/tty.ts';
import type { LiveDrawings } from '../ui/live-drawings.ts';

interface Surface {
  readonly tty: Tty;
  readonly drawings: LiveDrawings;
  readonly env: Env;
}

/** The ways into the trajectory page of one window. */
export class TrajectoryPages {
  readonly #bridge: Bridge;
  readonly #surface: Surface;

  constructor(bridge: Bridge, surface: Surface) {
    this.#bridge = bridge;
    this.#surface = surface;
  }

  /** Goes back and forth between the picker and what is picked, until the user quits. */
  async browse(): Promise<void> {
    const [{ StoredTasks }, { Picker }, { runPicker }] = await Promise.all([
      import('../bridge/tasks/stored-tasks.ts'),
      import('../ui/picker/picker.ts'),
      import('../ui/picker/run-picker.ts'),
    ]);
    const tasks = new StoredTasks(this.#bridge.installation);
    const picker = new Picker(tasks, { title: 'Trajectory', verb: 'inspect' });
    const pick = () => runPicker(picker, this.#surface);
    try {
      for (let id = await pick(); id; id = await pick()) {
        const exit = await this.open(id).catch((error) => picker.dialogue.say('error', messageOf(error)));
        if (exit === 'close') return;
      }
    } finally {
      tasks.close();
    }
  }

  async open(threadId: string, itemId?: string) {
    needLocal(this.#bridge, 'The trajectory');
    const { openTrajectory } = await import('../bridge/trajectory/source.ts');
    return this.show(await openTrajectory(this.#bridge, threadId), { canGoBack: true, itemId });
  }

  async show(source: TrajectorySource, options: { canGoBack: boolean; itemId?: string }) {
    try {
      const { runTrajectory } = await import('../ui/trajectory/run-trajectory.ts');
      return await runTrajectory({ ...this.#surface, ...options, source });
    } finally {
      source.close();
    }
  }
}
