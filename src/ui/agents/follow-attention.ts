import { follow, type Unsubscribe } from '../../base/store.ts';
import type { TasksFeed } from '../../bridge/host.ts';
import type { Tty } from '../../terminal/tty.ts';
import { isRunning, type TaskStatus } from '../../thread/task.ts';

/** Keeps the window's title true, and notifies when a task needs the user or has finished. */
export function followAttention(board: TasksFeed, tty: Tty): Unsubscribe {
  const attention = tty.attention.forPage();
  let busy: Map<string, TaskStatus> | undefined;
  const look = () => {
    const now = new Map<string, TaskStatus>();
    for (const { id, status, title, parentId } of board.get().tasks) {
      const before = busy?.get(id);
      if (isRunning(status)) now.set(id, status);
      if (before === 'working' && status === 'needs-you') attention.notify(`Needs you: ${title}`);
      else if (before && !parentId && (status === 'ready' || status === 'failed'))
        attention.notify(`${status === 'ready' ? 'Finished' : 'Failed'}: ${title}`);
    }
    busy = now;
    const isNeeded = [...now.values()].includes('needs-you');
    attention.title(isNeeded ? 'needs-you' : now.size > 0 ? 'working' : 'idle', 'Agents');
  };
  const unsubscribe = follow(board, look);
  return () => {
    unsubscribe();
    attention.close();
  };
}
