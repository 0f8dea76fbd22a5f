import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from '../../base/paths.ts';
import type { TaskBoard } from '../../bridge/tasks/task-board.ts';
import type { Tty } from '../../terminal/tty.ts';
import { FIELD_MARGIN } from '../dialogue-rows.ts';
import { FullScreen } from '../full-screen.ts';
import type { LiveDrawings } from '../live-drawings.ts';
import { takeKeys } from '../take-keys.ts';
import { Preview } from '../tasks/preview.ts';
import { proseRows } from '../text-rows.ts';
import { Agents, type AgentsExit } from './agents.ts';
import { followAttention } from './follow-attention.ts';
import { handleInput } from './handle-input.ts';
import { pageRows, type Scene } from './view/page-rows.ts';

/** How often ages are drawn again. */
const CLOCK_MS = 20_000;
/** How long leaving waits for the engine to take what the user asked for. */
const FINISH_MS = 5000;

export interface AgentsOptions {
  readonly tty: Tty;
  readonly drawings: LiveDrawings;
  readonly env: Env;
  readonly board: TaskBoard;
  /** Where a new task starts. */
  readonly cwd: string;
  /** The thread to put the cursor on. */
  readonly select?: string;
  readonly canGoBack: boolean;
  /** Why the user is back sooner than they meant to be. */
  readonly problem?: string;
}

/** The page is as the user left it when they come back from a chat. */
const pages = new WeakMap<TaskBoard, Agents>();

/** Runs the agents page until the user leaves it, and says where to. */
export async function runAgents({
  tty,
  drawings,
  env,
  board,
  cwd,
  select,
  canGoBack,
  problem,
}: AgentsOptions): Promise<AgentsExit> {
  const page = pages.get(board) ?? new Agents(board, env, () => tty.size.get().columns - FIELD_MARGIN);
  pages.set(board, page);
  if (select) page.list.select(select);
  if (problem) page.dialogue.say('error', problem);
  const preview = new Preview(board);
  let exchange: Scene['exchange'];

  const screen: FullScreen = new FullScreen(tty, (size) => {
    const id = page.list.current?.task.id;
    preview.follow(id);
    const sources = { preview: preview.state.get(), drawings, progress: drawings.progress.get(), exchange };
    const { rows, approval } = pageRows(page, { ...sources, canGoBack, now: Date.now() }, size);
    page.approvals.shown(approval);
    // The preview's code is large, so it loads once there are rows on screen.
    if (id && !exchange) setTimeout(loadExchange);
    return rows;
  });
  async function loadExchange() {
    exchange = await import('../tasks/exchange-rows.ts');
    screen.invalidate();
  }
  const { state, list, dialogue, search, approvals, drafts } = page;
  const stores = [
    board.state,
    state,
    list.options,
    dialogue.state,
    search.running,
    approvals.armed,
    preview.state,
    drawings.progress,
  ];
  const subscriptions = [...stores.map((store) => store.subscribe(screen.invalidate)), followAttention(board, tty)];
  const clock = setInterval(screen.invalidate, CLOCK_MS);
  process.on('exit', drafts.release);
  void board.start();
  search.resume();

  const exit = await takeKeys<AgentsExit>(tty, screen, 'quit', (input, leave) =>
    handleInput(page, input, { cwd, canGoBack, leave }),
  );

  search.stop();
  await Promise.race([dialogue.finish(), sleep(FINISH_MS, undefined, { ref: false })]);
  for (const unsubscribe of subscriptions) unsubscribe();
  clearInterval(clock);
  screen.close();
  preview.follow(undefined);
  approvals.shown(undefined);
  process.off('exit', drafts.release);

  const { notice } = dialogue.state.get();
  const unsaved = drafts.release().map((text) => `Your draft could not be saved, so here it is:\n${text}`);
  const lastWords = [...(notice?.level === 'error' ? [notice.text] : []), ...unsaved];
  dialogue.state.patch({ notice: undefined });
  if (lastWords.length > 0) tty.screen.paint(proseRows(lastWords.join('\n'), tty.size.get().columns), []);
  return exit;
}
