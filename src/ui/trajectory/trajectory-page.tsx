import { Box } from 'ink';
import type { TrajectoryFeed } from '../../bridge/host.ts';
import { ENTRY, Field } from '../kit/field.tsx';
import { HelpView } from '../kit/help.tsx';
import { Footer, type Hint, Hints, lineAt, NoticeText, Page, Split } from '../kit/page.tsx';
import { PageLoop } from '../kit/page-loop.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import type { Surface } from '../surface.ts';
import { TRAJECTORY } from './commands.ts';
import { Explorer } from './explorer.ts';
import { handleTrajectoryKey } from './handle-key.ts';
import { INSPECTOR } from './inspector-commands.ts';
import { graphRows } from './view/graph-rows.ts';
import { headerRows } from './view/header-rows.ts';
import { hitRows } from './view/hit-rows.ts';
import { inspectorRows } from './view/inspector-rows.ts';
import { ledgerViewRows } from './view/ledger-rows.ts';
import type * as Parts from './view/part-blocks.ts';
import { statisticsRows } from './view/statistics-rows.ts';
import { overviewRows } from './view/time-rows.ts';
import { GRAPH, LEDGER, TIME } from './view-commands.ts';

const ANIMATION_MS = 90;
/** From these widths the inspector is beside a view. Otherwise it takes the view's place while it has the keys. */
const SIDE_BY_SIDE = { ledger: 110, graph: 140, time: Infinity, statistics: Infinity };
/** From this height the ledger has the time overview above it. */
const ROOMY = 27;

/**
 * Runs the trajectory page, and those of the subagents that are opened from it, until the user leaves. `itemId` is the
 * item or the call to open the inspector on.
 */
export async function runTrajectory(
  { tty, drawings, env, host }: Surface,
  { thread, itemId, canGoBack }: { thread: string | TrajectoryFeed; itemId?: string; canGoBack: boolean },
): Promise<'back' | 'close'> {
  const source = typeof thread === 'string' ? await host.watch('trajectory', { thread }) : thread;
  const stack: Explorer[] = [];
  const top = () => stack.at(-1) as Explorer;
  let parts: typeof Parts | undefined;
  const loop: PageLoop<'back' | 'close'> = new PageLoop(tty, {
    view: () => <TrajectoryPage page={top()} parts={parts} animate={() => loop.redrawIn(ANIMATION_MS)} />,
    handle: (input) => handleTrajectoryKey(top(), input),
  });

  function open(feed: TrajectoryFeed, back: (() => void) | undefined): Explorer {
    const openSubagent = async (threadId: string) => {
      const subagent = await feed.watch('subagentTrajectory', { threadId });
      if (top() !== page) return subagent.close();
      page.walk.replay(false);
      open(subagent, () => stack.pop()?.close());
    };
    const close = () => loop.leave('close');
    const page = new Explorer(feed, {
      env,
      drawings,
      isFar: Boolean(host.far),
      depth: stack.length,
      back,
      close,
      openSubagent,
      changed: loop.invalidate,
    });
    stack.push(page);
    for (const store of [feed, page.state, page.notices.state]) store.subscribe(loop.invalidate);
    loop.invalidate();
    return page;
  }

  const root = open(source, canGoBack ? () => loop.leave('back') : undefined);
  loop.redrawOn(drawings.progress);
  const running = loop.run('close');
  // Markdown and highlighting are large, so they load once there are rows on screen.
  void import('./view/part-blocks.ts').then((loaded) => {
    parts = loaded;
    loop.invalidate();
  });
  if (itemId) root.notices.attempt(goToItem(root, itemId));
  const exit = await running;
  for (const page of stack.splice(0)) page.close();
  return exit;
}

async function goToItem(page: Explorer, itemId: string): Promise<void> {
  const recordId = await page.source.call('findRecord', { itemId });
  if (recordId) page.inspect(recordId);
  else page.notices.say('info', 'Codex has not recorded that call yet, so this is the end of the thread.');
}

interface Props {
  readonly page: Explorer;
  readonly parts: typeof Parts | undefined;
  /** Asks for another frame soon. */
  animate(): void;
}

function TrajectoryPage(props: Props) {
  const { page } = props;
  const { search, inspecting } = page.state.get();
  const placeholder = inspecting ? 'Text in this record' : 'Any text of a row or a record, in the whole thread';
  const footer = (
    <Footer>
      <NoticeText notice={page.notices.state.get().notice} />
      {search && <Field field={search} mark=" › " placeholder={placeholder} />}
      <Hints of={page} hints={hintsOf(page)} />
    </Footer>
  );
  return (
    <Page header={<Rows rows={headerRows(page, useWindow().columns)} />} footer={footer}>
      <Body {...props} />
    </Page>
  );
}

function Body({ page, parts, animate }: Props) {
  const { columns, rows: height } = useWindow();
  const { view, inspecting } = page.state.get();
  if (page.help.isOpen)
    return (
      <HelpView
        help={page.help}
        left={{ 'Every view': TRAJECTORY, Ledger: LEDGER }}
        right={{ Inspector: INSPECTOR, Time: TIME, Graph: GRAPH }}
      />
    );
  if (view === 'statistics') return <Rows draw={(...size) => statisticsRows(page, ...size)} />;
  if (page.isListing) return <Rows draw={(...size) => hitRows(page, ...size)} />;
  const isSplit = columns >= SIDE_BY_SIDE[view];
  const inspector = <Rows marginX={isSplit ? 0 : 1} draw={(...size) => inspectorRows(page, parts, ...size)} />;
  if (inspecting && !isSplit) return inspector;

  const overview = view === 'time' || (view === 'ledger' && height >= ROOMY) ? overviewRows(page, columns) : [];
  const draw = (width: number, room: number) => {
    if (view !== 'graph') return ledgerViewRows(page, width, room);
    const { rows, moving } = graphRows(page, width, room, Math.floor(performance.now() / ANIMATION_MS));
    if (moving) animate();
    return rows;
  };
  return (
    <>
      <Box flexShrink={0} {...(overview.length > 0 && height >= ROOMY && lineAt('Bottom'))}>
        <Rows rows={overview} flexGrow={1} />
      </Box>
      <Split width={Math.floor(columns * (view === 'graph' ? 0.62 : 0.54))} second={isSplit && inspector}>
        <Rows draw={draw} />
      </Split>
    </>
  );
}

function hintsOf(page: Explorer): Hint<Explorer>[] {
  const { view, inspecting, search } = page.state.get();
  const { back, close, inspect, subagent, last, nextView, help, ...common } = TRAJECTORY;
  if (search)
    return [
      [ENTRY.accept, 'keep'],
      [ENTRY.leave, 'clear'],
    ];
  if (page.help.isOpen)
    return [
      [common.down, 'scroll'],
      [back, 'close'],
    ];
  if (inspecting) return [back, subagent, ...Object.values(INSPECTOR), help];
  if (page.isListing) return [back, inspect, common.search, nextView, help];
  const own = {
    ledger: [
      page.ledger.isAround ? common.nextMatch : common.search,
      common.previousFailure,
      common.leapBack,
      common.leapOn,
      common.diff,
      ...Object.values(LEDGER),
    ],
    time: Object.values(TIME),
    graph: [...Object.values(GRAPH), page.ledger.query ? common.nextMatch : common.search],
    statistics: [],
  };
  return [back, close, inspect, subagent, last, ...own[view], nextView, help];
}
