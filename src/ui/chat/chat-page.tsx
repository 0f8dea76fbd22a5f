import { Box } from 'ink';
import { CodexyError } from '../../base/errors.ts';
import { keepCopies } from '../../base/kept-images.ts';
import { follow } from '../../base/store.ts';
import type { ChatFeed } from '../../bridge/host.ts';
import { paint } from '../../terminal/style.ts';
import { runningTurn } from '../../thread/model.ts';
import { attach } from '../field/attachments.ts';
import { DraftFile } from '../field/draft-file.ts';
import { keyOf } from '../kit/commands.ts';
import { Field } from '../kit/field.tsx';
import { Footer } from '../kit/page.tsx';
import { MIN_WIDTH, PageLoop } from '../kit/page-loop.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import { proseRows } from '../kit/text-rows.ts';
import type { Surface } from '../surface.ts';
import { Chat } from './chat.ts';
import { followPlans } from './commands/plan.ts';
import { CHAT } from './commands/table.ts';
import { COMPOSER, recoverDraft } from './composer/composer-input.ts';
import { Suggestions } from './composer/suggestions.tsx';
import { type ChatState, type Destination, type TaskPage, workingTurn } from './context.ts';
import { followDisplay } from './follow-display.ts';
import { footerLine } from './footer-line.ts';
import { followAccess, followQuestions } from './offers.ts';
import { followAttention } from './requests/follow-attention.ts';
import { followRequests } from './requests/follow-requests.ts';
import { Scrollback } from './scrollback.ts';
import { doingOf, Status } from './status.tsx';
import { CallNumbers } from './transcript/call-numbers.ts';
import { type NoticeLevel, noticeRows } from './transcript/item-rows.ts';
import { openPlan } from './transcript/plan-rows.ts';
import { still, Transcript } from './transcript/transcript.ts';
import { type View, viewOf } from './transcript/view.ts';
import { WholeHistory } from './transcript/whole-history.ts';
import { TranscriptWriter } from './transcript/writer.ts';

const COMPOSER_ROWS = 10;

export interface ChatOptions {
  readonly feed: ChatFeed;
  /** The stored thread that it was opened on. */
  readonly resumedId?: string;
  /** The rows that open the transcript. */
  heading(width: number): string[];
  /** Sent as soon as the engine is ready. */
  readonly prompt?: string;
  /** They go with the prompt, or wait in the composer. */
  readonly images?: readonly string[];
  /** Put in the composer. */
  readonly draft?: string;
  /** Shown above the composer, since a long thread pushes the heading out of the window. */
  readonly failure?: string;
  pickThread(): Promise<string | undefined>;
  /** Runs the agents page. */
  agents(): Promise<Destination>;
  taskPage(page: TaskPage): Promise<Destination>;
  /** Runs the trajectory page, at an item if one is given. */
  trajectory(threadId: string, itemId?: string): Promise<unknown>;
}

/** Runs the chat until the user leaves it for good. It stays open behind a page that they may come back from. */
export async function runChat(surface: Surface, options: ChatOptions): Promise<Destination> {
  const { tty, drawings, env, reading } = surface;
  const { feed, resumedId, prompt } = options;
  const images = options.images && keepCopies(options.images, env);
  const thread = () => feed.get().thread;
  const view = () =>
    viewOf(
      surface,
      () => Math.max(MIN_WIDTH, tty.size.get().columns),
      () => thread().cwd,
    );
  const transcript = new Transcript(view());
  const calls = new CallNumbers();
  const writer = new TranscriptWriter(transcript, calls, reading.warned);
  const wholeHistory = new WholeHistory(transcript, feed, calls, view);
  let saidEarlierTurns = false;
  const scrollback = new Scrollback(tty, {
    transcript: wholeHistory,
    view,
    redraws: reading.redraws === true,
    liveRows: (most) =>
      drawings.forLiveRegion(() =>
        transcript.preview(most, writer.running(view(), feed.get().recovery === 'none'), wholeHistory.holdsChatBack),
      ),
    needsFrame: () => loop.invalidate(),
    painted: () => chat.panels.update(),
    update() {
      if (feed.get().hasEarlierTurns && !saidEarlierTurns)
        say('info', 'Earlier turns are not shown. /history prints them all.');
      saidEarlierTurns ||= feed.get().hasEarlierTurns;
      writer.follow(thread());
    },
  });
  const print = (draw: (view: View) => string[]) => {
    transcript.add(still(draw));
    scrollback.invalidate();
  };
  const say = (level: NoticeLevel, text: string) => print(({ width }) => noticeRows(level, text, width));

  const loop: PageLoop<Destination> = new PageLoop(tty, {
    canvas: scrollback,
    handle: (input) => chat.panels.route(input),
    view() {
      if (workingTurn(feed.get())) loop.redrawIn(1001 - (Date.now() % 1000));
      return <ChatPage chat={chat} />;
    },
  });
  function visit<Result>(page: () => Promise<Result>): Promise<Result> {
    draft.save();
    chat.panels.guard.left();
    return loop.visit(() => page().finally(() => chat.panels.guard.returned()));
  }
  const goVia = (page: () => Promise<Destination>) =>
    loop.holdKeys(async () => {
      const destination = await visit(page);
      const isHere = typeof destination === 'object' && destination.threadId === thread().id;
      if (destination !== 'back' && !(isHere && feed.get().link !== 'offline')) loop.leave(destination);
      // A reply that was begun on that page goes on here.
      else if (!chat.unsentText && draft.save()) chat.composer.set(draft.recover());
    });
  function storedId(): string {
    const { id, turns } = thread();
    if (id && turns.length > 0) return id;
    throw new CodexyError('no_turns', 'Nothing is recorded yet.', 'Send a message first.');
  }
  const closing = new AbortController();
  const chat: Chat = new Chat({
    closed: closing.signal,
    ...{ env, tty, feed, print, say, visit, holdKeys: loop.holdKeys, leave: loop.leave },
    pickThread: () => visit(options.pickThread),
    showAgents: () => goVia(options.agents),
    async showTaskPage(page) {
      const threadId = storedId();
      await goVia(() => options.taskPage({ page, threadId }));
    },
    async showTrajectory(call) {
      const id = storedId();
      const itemId = call && calls.itemOf(call);
      await visit(() => options.trajectory(id, itemId));
    },
    redraw: () => scrollback.redraw(),
    toggleDetails() {
      reading.isFull = !reading.isFull;
      scrollback.redraw();
      return reading.isFull;
    },
    wholeHistory,
  });
  const { parts, composer, outbox, panels, input } = chat;
  const draft = new DraftFile(env, () => ({ subject: feed.get().subject, text: chat.unsentText }));
  print(({ width }) => options.heading(width));
  recoverDraft(parts, draft, input.history, resumedId === undefined);
  if (options.draft) composer.restore(options.draft);
  chat.notes.patch({ failure: options.failure });

  const [onNews, onLink] = [rememberLast<void>(), rememberLast<void>()];
  loop.redrawOn(
    chat.notes,
    composer.buffer,
    panels.shown,
    outbox.sending,
    input.completions.list,
    chat.limitWait.until,
    wholeHistory.doing,
  );
  loop.keep(
    follow(feed, (state) => {
      scrollback.invalidate();
      onNews(shownUnderTranscript(state), () => {
        scrollback.paintWithFrame();
        loop.invalidate();
      });
      // A chat that has just opened says so without waiting for the next frame's turn.
      onLink([state.link, state.thread.model], () => loop.redrawIn(0));
    }),
    drawings.progress.subscribe(scrollback.invalidate),
    wholeHistory.doing.subscribe(scrollback.invalidate),
    followAccess(parts, resumedId),
    followQuestions(parts),
    followRequests(parts, (approval) => scrollback.shows(writer.placesOf(approval))),
    followDisplay(parts, reading),
    followPlans(parts),
    followAttention(parts),
    chat.limitWait.follow(outbox),
    () => closing.abort(),
    composer.buffer.subscribe(draft.saveSoon),
    follow(draft.problem, (problem) => problem && say('warning', problem)),
    outbox.sending.subscribe(() => {
      draft.saveSoon();
      if (outbox.sending.get().length > 0) drawings.warm();
    }),
  );
  process.on('exit', draft.save);
  if (prompt) parts.send({ text: prompt, images });
  else composer.insert(attach('', images));
  scrollback.resume();

  const destination = await loop.run('quit', () => feed.call('finishSending'));

  process.off('exit', draft.save);
  const unsaved = draft.save() ? '' : `\nYour draft could not be saved, so here it is:\n${chat.unsentText}`;
  wholeHistory.stop();
  scrollback.close(unsaved ? proseRows(unsaved, view().width) : []);
  return destination;
}

/** A delta changes none of these, so streamed text costs no frame. */
function shownUnderTranscript({ thread, ...state }: ChatState): unknown[] {
  const { approvals, model, effort, planning, cwd, usage } = thread;
  const { link, problem, recovery, signedOut, queue, subagents, backgroundCommands, waiting } = state;
  const turn = runningTurn(thread);
  return [
    ...[link, problem, recovery, signedOut, queue, subagents, backgroundCommands, waiting],
    ...[approvals.length, model, effort, planning, cwd, usage, turn?.id, turn?.items.length === 0],
    ...[turn && doingOf(thread, turn), turn && openPlan(turn), turn?.patched],
  ];
}

/** The part of the chat that takes keys. The transcript above it goes to the terminal's own scrollback. */
function ChatPage({ chat }: { chat: Chat }) {
  const size = useWindow();
  const { panel } = chat.panels.shown.get();
  const { hint } = chat.notes.get();
  const maxRows = Math.max(1, Math.min(COMPOSER_ROWS, Math.floor(size.rows / 3)));
  const agents = CHAT.agents.keys?.[0] === 'left' ? '←' : keyOf(CHAT.agents);
  const placeholder = `Ask Codex anything · ${agents} agents · ${keyOf(COMPOSER.shortcuts)} keys`;
  const footer = hint ? paint.yellow(hint) : footerLine(chat.parts.feed, chat.parts.env, size.columns - 2);
  return (
    <Box flexDirection="column" marginTop={1} width={size.columns}>
      {!panel && <Status chat={chat} />}
      <Footer>
        {panel ? panel.view(size) : <Field field={chat.composer} placeholder={placeholder} maxRows={maxRows} />}
        {!panel && <Suggestions input={chat.input} />}
        <Rows marginLeft={2} rows={[footer]} />
      </Footer>
    </Box>
  );
}
