import type { Env } from '../../base/paths.ts';
import type { Unsubscribe } from '../../base/store.ts';
import type { TrajectorySource } from '../../bridge/trajectory/source.ts';
import { copyText } from '../../terminal/clipboard.ts';
import type { Tty } from '../../terminal/tty.ts';
import { FullScreen } from '../full-screen.ts';
import type { LiveDrawings } from '../live-drawings.ts';
import { takeKeys } from '../take-keys.ts';
import { handleInput } from './handle-input.ts';
import { TrajectoryPage } from './trajectory-page.ts';
import type { Scene } from './view/inspector-rows.ts';
import { pageRows } from './view/page-rows.ts';

const ANIMATION_MS = 90;

export interface TrajectoryOptions {
  readonly tty: Tty;
  readonly drawings: LiveDrawings;
  readonly env: Env;
  /** It stays the caller's to close. */
  readonly source: TrajectorySource;
  /** The item or the call to open the inspector on. */
  readonly itemId?: string;
  /** Without it, Esc does not leave the page. */
  readonly canGoBack: boolean;
}

/** Runs the trajectory page, and those of the subagents that are opened from it, until the user leaves. */
export async function runTrajectory({
  tty,
  drawings,
  env,
  source,
  itemId,
  canGoBack,
}: TrajectoryOptions): Promise<'back' | 'close'> {
  const changed = () => screen.invalidate();
  const root = new TrajectoryPage(source, changed);
  const subagents: { page: TrajectoryPage; subscriptions: Unsubscribe[] }[] = [];
  const top = () => subagents.at(-1)?.page ?? root;
  const watch = (page: TrajectoryPage) =>
    [page.source.state, page.state, page.dialogue.state].map((store) => store.subscribe(changed));
  let parts: Scene['parts'];
  let animation: NodeJS.Timeout | undefined;
  let isOpen = true;

  const screen = new FullScreen(tty, (size) => {
    const scene = { env, drawings, progress: drawings.progress.get(), parts, depth: subagents.length, canGoBack };
    const { rows, moving } = pageRows(top(), { ...scene, tick: Math.floor(performance.now() / ANIMATION_MS) }, size);
    clearTimeout(animation);
    if (moving) animation = setTimeout(changed, ANIMATION_MS);
    return rows;
  });
  const subscriptions = [...watch(root), drawings.progress.subscribe(changed)];
  // Markdown and highlighting are large, so they load once there are rows on screen.
  void import('./view/part-blocks.ts').then((loaded) => {
    parts = loaded;
    changed();
  });
  if (itemId) root.dialogue.attempt(goToItem(root, itemId));

  async function openThread(threadId: string): Promise<void> {
    const from = top();
    const opened = await from.source.openThread(threadId);
    if (!isOpen || top() !== from) return opened.close();
    const page = new TrajectoryPage(opened, changed);
    from.walk.replay(false);
    subagents.push({ page, subscriptions: watch(page) });
    changed();
  }
  function closeSubagent(): void {
    const { page, subscriptions = [] } = subagents.pop() ?? {};
    for (const unsubscribe of subscriptions) unsubscribe();
    page?.close();
    page?.source.close();
  }

  const exit = await takeKeys<'back' | 'close'>(tty, screen, 'close', (input, leave) =>
    handleInput(top(), input, {
      openThread: (threadId) => top().dialogue.attempt(openThread(threadId)),
      copy: (text) => copyText(text, env),
      back: () => (subagents.length > 0 ? closeSubagent() : canGoBack && leave('back')),
      close: () => leave('close'),
    }),
  );

  isOpen = false;
  while (subagents.length > 0) closeSubagent();
  for (const unsubscribe of subscriptions) unsubscribe();
  clearTimeout(animation);
  screen.close();
  root.close();
  return exit;
}

async function goToItem(page: TrajectoryPage, itemId: string): Promise<void> {
  const recordId = await page.source.find(itemId);
  if (recordId) page.inspect(recordId);
  else page.dialogue.say('info', 'Codex has not recorded that call yet, so this is the end of the thread.');
}
