// Opens the picker and the pages about one task. Each page's code is loaded when it is first shown.
import type { TrajectoryFeed } from '../bridge/host.ts';
import type { Destination, TaskPage } from './chat/context.ts';
import type { Surface } from './surface.ts';
import type { runTrajectory } from './trajectory/trajectory-page.tsx';

const TITLES = { resume: 'Resume a thread', fork: 'Fork a thread' };

const loadPicker = () => import('./picker/picker-page.tsx');

/** With `all`, the picker starts with every folder. */
export async function pickThread(surface: Surface, verb: keyof typeof TITLES, folder: string, all?: boolean) {
  const purpose = { title: TITLES[verb], verb, folder, opens: true, all };
  return (await loadPicker()).runPicker(surface, purpose, async (threadId) => threadId);
}

/** Gives the task's chat, or `back`. */
export async function showTaskPage(
  surface: Surface,
  { page, threadId }: TaskPage | { page: 'chat'; threadId: string },
): Promise<Destination> {
  if (page === 'chat') return { threadId, keepsSettings: true, host: surface.host };
  if (page === 'attempts') {
    const exit = await (await import('./landing/attempts-page.tsx')).runAttempts(surface, threadId);
    if (exit === 'back') return exit;
    const next = await showTaskPage(surface, exit);
    return next === 'back' ? showTaskPage(surface, { page, threadId: exit.threadId }) : next;
  }
  const exit =
    page === 'land'
      ? await (await import('./landing/land-page.tsx')).runLanding(surface, threadId)
      : await (await import('./review/review-page.tsx')).runReview(surface, { threadId });
  await surface.host.call('markSeen', { threadId });
  return exit === 'back' ? exit : showTaskPage(surface, { page: exit, threadId });
}

/** Without a thread, the user comes back to the picker after each. */
export async function reviewTasks(surface: Surface, threadId: string | undefined): Promise<Destination> {
  const show = async (id: string) => {
    const next = await showTaskPage(surface, { page: 'review', threadId: id });
    return next === 'back' ? undefined : next;
  };
  if (threadId) return (await show(threadId)) ?? 'quit';
  return (await (await loadPicker()).runPicker(surface, { title: 'Review a task', verb: 'review' }, show)) ?? 'quit';
}

export async function showTrajectory(surface: Surface, options: Parameters<typeof runTrajectory>[1]) {
  return (await import('./trajectory/trajectory-page.tsx')).runTrajectory(surface, options);
}

/** Shows one trajectory, or without one those that the user picks, until they quit. */
export async function inspectThreads(surface: Surface, feed?: TrajectoryFeed): Promise<void> {
  const show = async (thread: string) =>
    (await showTrajectory(surface, { thread, canGoBack: true })) === 'close' ? true : undefined;
  if (feed) await showTrajectory(surface, { thread: feed, canGoBack: false });
  else await (await loadPicker()).runPicker(surface, { title: 'Trajectory', verb: 'inspect' }, show);
}
