import { messageOf } from '../../base/errors.ts';
import { follow, type Unsubscribe } from '../../base/store.ts';
import type { TasksFeed } from '../../bridge/host.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import type { Tty } from '../../terminal/tty.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { firstLine } from '../../thread/activity.ts';
import { isRunning, type TaskStatus } from '../../thread/task.ts';
import { ENTRY, Field } from '../kit/field.tsx';
import { HelpView } from '../kit/help.tsx';
import { List } from '../kit/list.tsx';
import { Footer, type Hint, Hints, NoticeText, Page, QuestionFooter, Split } from '../kit/page.tsx';
import { MIN_WIDTH, PageLoop } from '../kit/page-loop.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import { proseRows, rule } from '../kit/text-rows.ts';
import type { Surface } from '../surface.ts';
import type { Row } from '../tasks/listing.ts';
import { SIDE_BY_SIDE } from '../tasks/preview-rows.ts';
import type { Agents } from './agents.ts';
import { ARCHIVE, BIN, handleAgentsKey, LIST, TASKS } from './commands.ts';
import { ComposerView } from './composer-view.tsx';
import { headerRows } from './header-rows.ts';
import { previewPane, requestRows } from './preview-pane.ts';
import { emptyText, entryRows } from './task-rows.ts';
import type { AgentsExit, Entry, Visit } from './visit.ts';

/** How often ages are drawn again. */
const CLOCK_MS = 20_000;
const HOST_PROBLEMS = 2;
const MAX_LIST_WIDTH = 100;
/** A lower window has no preview. */
const MIN_SPLIT_HEIGHT = 10;

/** Runs the agents page until the user leaves it, and says where to. */
export async function runAgents(
  { tty }: Surface,
  page: Agents,
  visit: Omit<Visit, 'leave' | 'lend'>,
): Promise<AgentsExit> {
  const { notices, approvals, drafts } = page;
  const view = () => {
    loop.redrawIn(CLOCK_MS);
    return <AgentsPage page={page} />;
  };
  const loop: PageLoop<AgentsExit> = new PageLoop(tty, { view, handle: (input) => handleAgentsKey(page, input) });
  page.visit = { ...visit, leave: loop.leave, lend: (other) => loop.visit(other) };
  loop.redrawOn(...page.stores, page.details, approvals.armed, page.writing, page.starts.preparing, page.hosts.states);
  loop.keep(followAttention(page.board, tty));
  process.on('exit', drafts.release);
  const running = loop.run('quit', () => page.finish());
  page.refresh().catch((error) => notices.say('error', messageOf(error)));
  page.resume();
  const exit = await running;

  page.pause();
  approvals.shown(undefined);
  process.off('exit', drafts.release);
  const { notice } = notices.state.get();
  const unsaved = drafts.release().map((text) => `Your draft could not be saved, so here it is:\n${text}`);
  const lastWords = [...(notice?.level === 'error' ? [notice.text] : []), ...unsaved];
  notices.clear();
  if (lastWords.length > 0) tty.screen.paint(proseRows(lastWords.join('\n'), tty.size.get().columns), []);
  return exit;
}

export function AgentsPage({ page }: { page: Agents }) {
  const { columns, rows: height } = useWindow();
  const { list, help, approvals } = page;
  const row = !help.isOpen && height >= MIN_SPLIT_HEIGHT ? list.current : undefined;
  page.previewTask(row?.task.isStale ? undefined : row?.task.id);
  // At the least width, the window may be narrower still and cut the page.
  const canAnswer = !page.entry && page.notices.state.get().questions.length === 0 && columns > MIN_WIDTH;
  const drawPane = (shown: Row) => (width: number, room: number) => {
    const { rows, approval } = previewPane(page, shown, width, room);
    approvals.shown(canAnswer ? approval : undefined);
    return rows;
  };
  if (!row) approvals.shown(undefined);
  const listWidth = columns >= SIDE_BY_SIDE ? Math.min(MAX_LIST_WIDTH, columns >> 1) : undefined;
  // Under the list, the preview grows for a request that it can then show whole.
  const request = row && !listWidth ? Object.values(requestRows(page, row.task, columns - 2) ?? {}).flat().length : 0;
  const previewHeight = 1 + Math.max(Math.floor((height - 6) * 0.42), request <= height - 6 ? request : 0);
  return (
    <Page header={<Rows rows={headerRows(page, columns)} />} footer={<AgentsFooter page={page} />}>
      {help.isOpen ? (
        <HelpView
          help={help}
          left={{ Tasks: TASKS, 'In the bin': BIN }}
          right={{ 'Every list': LIST, 'In the archive': ARCHIVE }}
        />
      ) : (
        <Split width={listWidth} height={previewHeight} second={row && <Rows minHeight={1} draw={drawPane(row)} />}>
          <List
            list={list}
            length={list.listing.rows.length}
            empty={emptyText(page)}
            entryRows={(...at) => entryRows(page, ...at)}
          />
        </Split>
      )}
    </Page>
  );
}

/** A notice, then a field or a question, then the keys that matter now. */
function AgentsFooter({ page }: { page: Agents }) {
  const maxRows = Math.max(1, Math.floor(useWindow().rows / 3));
  const { entry, help, drafts, board } = page;
  const {
    notice,
    questions: [question],
  } = page.notices.state.get();
  const { problem: failure } = board.get();
  const isSilent = failure?.code === 'server_silent';
  const problem =
    drafts.problem ?? (isSilent ? `The statuses above may be wrong. ${failure.message}` : failure?.message);
  // The page itself tells of a silent server, for as long as that lasts.
  const news = notice?.code === 'server_silent' ? undefined : notice;
  const told = (
    <>
      {!entry && <HostProblems page={page} />}
      <Preparing page={page} />
      <NoticeText
        notice={news ?? (problem ? { level: 'error', text: problem } : undefined)}
        maxRows={entry ? 3 : maxRows}
      />
    </>
  );
  if (entry)
    return (
      <>
        {told}
        <EntryView page={page} entry={entry} maxRows={maxRows} />
      </>
    );
  if (question && !help.isOpen) return <QuestionFooter question={question} maxRows={maxRows} />;
  return (
    <Footer>
      {told}
      <Hints of={page} hints={hintsOf(page)} />
    </Footer>
  );
}

/** A row for each of the first hosts that are not well. */
function HostProblems({ page }: { page: Agents }) {
  const unwell = page.hosts.states.get().filter(({ problem }) => problem);
  const lines = unwell.slice(0, HOST_PROBLEMS).map(({ name }) => safeLine(page.problemOf(name)));
  if (lines.length === 0) return null;
  const draw = (width: number) => lines.map((line) => paint.yellow(truncate(` ! ${line}`, width - 1)));
  return <Rows height={lines.length} draw={draw} />;
}

function Preparing({ page }: { page: Agents }) {
  const waiting = page.starts.preparing.get();
  const [first] = waiting;
  if (!first) return null;
  const what = waiting.length > 1 ? `${waiting.length} worktrees` : 'a worktree';
  const text = `Preparing ${what} for “${safeLine(firstLine(first.prompt))}”`;
  return <Rows height={1} draw={(width) => [` ${paint.cyan('◌')} ${truncate(text, width - 4)}`]} />;
}

const ENTRY_WORDS = {
  name: ['rename', 'cancel'],
  search: ['keep', 'clear'],
} as const;

function EntryView({ page, entry, maxRows }: { page: Agents; entry: Entry; maxRows: number }) {
  const { columns } = useWindow();
  const title = truncate(entry.label, columns - 6);
  const look = { placeholder: entry.placeholder, maxRows };
  return (
    <>
      <Rows rows={[`${rule(1)} ${paint.bold(title)} ${rule(columns - textWidth(title) - 3)}`]} />
      {entry.kind === 'message' ? (
        <ComposerView composer={entry.composer} tasks={page.board.get().tasks} {...look} />
      ) : (
        <>
          <Field field={entry.field} mark=" › " {...look} />
          <Hints
            hints={[
              [ENTRY.accept, ENTRY_WORDS[entry.kind][0]],
              [ENTRY.leave, ENTRY_WORDS[entry.kind][1]],
            ]}
          />
        </>
      )}
    </>
  );
}

function hintsOf({ help, list }: Agents): Hint<Agents>[] {
  const { tab } = list.options.get();
  if (help.isOpen)
    return [
      [LIST.down, 'scroll'],
      [LIST.back, 'close'],
    ];
  if (tab !== 'tasks') return [...Object.values(tab === 'bin' ? BIN : ARCHIVE), LIST.back, LIST.help];
  const { approve, open, reply, stop, start, review, land, bin, trajectory, archive, pin, nextFilter, group } = TASKS;
  if (list.marked.size > 0) return [LIST.back, bin, archive, [stop, 'stop'], pin, LIST.help];
  const onTask = [approve, open, reply, stop, start, LIST.nextHost, review, bin, LIST.back, land, trajectory, archive];
  return [LIST.refresh, ...onTask, LIST.showBin, LIST.search, nextFilter, group, LIST.quit, LIST.help];
}

/** Keeps the window's title true, and notifies when a task needs the user or has finished. */
function followAttention(board: TasksFeed, tty: Tty): Unsubscribe {
  const attention = tty.attention.forPage();
  let busy: Map<string, TaskStatus> | undefined;
  const look = () => {
    const now = new Map<string, TaskStatus>();
    for (const { id, status, title, parentId, isStale } of board.get().tasks) {
      if (isStale) continue;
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
