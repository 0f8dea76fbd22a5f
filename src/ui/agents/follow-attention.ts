import type { Unsubscribe } from '../../base/store.ts';
import type { TaskBoard } from '../../bridge/tasks/task-board.ts';
import type { Tty } from '../../terminal/tty.ts';
import type { TaskStatus } from '../../thread/task.ts';
import { titleOf } from '../window-title.ts';

/** Keeps the window's title true, and notifies when a task needs the user or has finished. */
export function followAttention(board: TaskBoard, tty: Tty): Unsubscribe {
  const voice = tty.attention.voice();
  let busy: Map<string, TaskStatus> | undefined;
  const look = () => {
    const now = new Map<string, TaskStatus>();
    for (const { id, status, title, parentId } of board.state.get().tasks) {
      const before = busy?.get(id);
      if (status === 'needs-you' || status === 'working') now.set(id, status);
      if (before === 'working' && status === 'needs-you') voice.notify(`Needs you: ${title}`);
      else if (before && !parentId && (status === 'ready' || status === 'failed'))
        voice.notify(`${status === 'ready' ? 'Finished' : 'Failed'}: ${title}`);
    }
    busy = now;
    const isNeeded = [...now.values()].includes('needs-you');
    voice.title(titleOf(isNeeded ? 'needs-you' : now.size > 0 ? 'working' : 'idle', 'Agents'));
  };
  look();
  const unsubscribe = board.state.subscribe(look);
  return () => {
    unsubscribe();
    voice.close();
  };
}
