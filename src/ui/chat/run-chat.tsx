import { aborted } from 'node:util';
import { CodexyError } from '../../base/errors.ts';
import type { Env } from '../../base/paths.ts';
import type { Conversation } from '../../bridge/conversation.ts';
import { History } from '../../bridge/threads/history.ts';
import type { Tty } from '../../terminal/tty.ts';
import { attach } from '../field/attachments.ts';
import { PROMPT_WIDTH } from '../field/field-view.tsx';
import { renderFrames } from '../ink-frames.ts';
import type { LiveDrawings } from '../live-drawings.ts';
import { proseRows } from '../text-rows.ts';
import { Chat } from './chat.ts';
import { ChatPage } from './chat-page.tsx';
import { followPlans } from './commands/follow-plans.ts';
import { recoverDraft } from './composer/recover-draft.ts';
import type { ChatSurface, Destination } from './context.ts';
import { DraftFile } from './drafts.ts';
import { followFirstRun } from './first-run/follow-first-run.ts';
import { followAttention } from './requests/follow-attention.ts';
import { followRequests } from './requests/follow-requests.ts';
import { Scrollback } from './scrollback.ts';
import { followAccess } from './threads/follow-access.ts';
import { CallNumbers } from './transcript/call-numbers.ts';
import { noticeRows } from './transcript/item-rows.ts';
import { Narrator } from './transcript/narrator.ts';
import { still, Transcript } from './transcript/transcript.ts';
import { showPath, type View } from './transcript/view.ts';

/** Narrower than this, rows are laid out at this width and the terminal cuts them. */
const MIN_WIDTH = 20;

export interface ChatOptions {
  readonly tty: Tty;
  readonly drawings: LiveDrawings;
  readonly env: Env;
  readonly conversation: Conversation;
  /** The rows that open the transcript. */
  heading(width: number): string[];
  /** Sent as soon as the engine is ready. */
  readonly prompt?: string;
  /** They go with the prompt, or wait in the composer. */
  readonly images?: readonly string[];
  /** Put in the composer. */
  readonly draft?: string;
  pickThread(): Promise<string | undefined>;
  /** Runs the agents page. */
  agents(): Promise<Destination>;
  /** Runs the trajectory page, at an item if one is given. */
  trajectory(threadId: string, itemId?: string): Promise<unknown>;
}

/** Runs the chat until the user leaves it for good. It stays open behind a page that they may come back from. */
export async function runChat(options: ChatOptions): Promise<Destination> {
  const { tty, drawings, env, conversation, heading, prompt } = options;
  const history = new History(conversation);
  const thread = () => history.state.get().thread;
  const view = (): View => ({
    width: Math.max(MIN_WIDTH, tty.size.get().columns),
    drawings,
    // A view can be made before the engine has said where the thread works.
    get folder() {
      return thread().cwd;
    },
    showPath: (path) => showPath(path, thread().cwd, env),
  });
  const transcript = new Transcript(view());
  const calls = new CallNumbers();
  let narrator = new Narrator(transcript, calls);
  let saidEarlierTurns = false;
  const scrollback = new Scrollback(tty, {
    transcript,
    view,
    runningRows: () => narrator.runningRows(view()),
    update() {
      if (history.state.get().hasEarlierTurns && !saidEarlierTurns) {
        saidEarlierTurns = true;
        transcript.add(
          still(({ width }) => noticeRows('info', 'Earlier turns are not shown. /history prints them all.', width)),
        );
      }
      narrator.follow(thread());
    },
  });

  let leave: (destination: Destination) => void;
  const leaving = new Promise<Destination>((resolve) => {
    leave = resolve;
  });
  let holds = 0;
  function takeKeys(): void {
    if (holds === 0) tty.listen((input) => chat.handle(input));
  }
  function holdKeys(): void {
    holds++;
    if (!away) tty.listen(undefined);
  }
  let away: Promise<unknown> | undefined;
  function visit<Result>(page: () => Promise<Result>): Promise<Result> {
    tty.listen(undefined);
    draft.save();
    scrollback.pause();
    chat.panels.gate.left();
    const result = page();
    away = result;
    return result.finally(() => {
      away = undefined;
      chat.panels.gate.returned();
      scrollback.resume();
      takeKeys();
    });
  }
  const surface: ChatSurface = {
    env,
    tty,
    history,
    visit,
    pickThread: () => visit(options.pickThread),
    async holdKeys(work) {
      holdKeys();
      try {
        await work();
      } finally {
        holds--;
        takeKeys();
      }
    },
    leave(destination) {
      holdKeys();
      leave(destination);
    },
    showAgents: () =>
      surface.holdKeys(async () => {
        const destination = await visit(options.agents);
        const isHere = typeof destination === 'object' && destination.open === thread().id;
        if (destination !== 'back' && !(isHere && conversation.state.get().link !== 'offline')) leave(destination);
        // A reply that was begun on that page goes on here.
        else if (!chat.unsentText && draft.save()) chat.composer.set(draft.recover());
      }),
    async showTrajectory(call) {
      const { id, turns } = thread();
      if (!id || turns.length === 0)
        throw new CodexyError('no_turns', 'Nothing is recorded yet.', 'Send a message first.');
      const itemId = call && calls.itemOf(call);
      await visit(() => options.trajectory(id, itemId));
    },
    say: (level, text) => surface.print(({ width }) => noticeRows(level, text, width)),
    print(draw) {
      transcript.add(still(draw));
      scrollback.invalidate();
    },
    async showWholeHistory() {
      await history.loadEarlierTurns();
      narrator.stop();
      surface.print(({ width }) => noticeRows('info', 'The whole thread, from its first turn:', width));
      narrator = new Narrator(transcript, calls);
    },
  };
  const chat = new Chat(conversation, surface, () => tty.size.get().columns - PROMPT_WIDTH);
  const draft = new DraftFile(env, () => ({ subject: conversation.subject, text: chat.unsentText }));
  transcript.add(still(({ width }) => heading(width)));
  recoverDraft(chat.context, draft, chat.keys.history);
  if (options.draft) chat.composer.restore(options.draft);

  const subscriptions = [
    history.state.subscribe(scrollback.invalidate),
    () => history.close(),
    followAccess(chat.context),
    drawings.progress.subscribe(scrollback.invalidate),
    // A prompt must never be on screen before what it asks about.
    chat.panels.gate.shown.subscribe(() => scrollback.refresh()),
    followRequests(chat.context),
    followPlans(chat.context),
    followFirstRun(chat.context),
    followAttention(chat.context),
    chat.composer.buffer.subscribe(draft.saveSoon),
    draft.problem.subscribe(() => {
      const problem = draft.problem.get();
      if (problem) surface.print(({ width }) => noticeRows('warning', problem, width));
    }),
    chat.outbox.sending.subscribe(() => {
      draft.saveSoon();
      if (chat.outbox.sending.get().length > 0) drawings.warm();
    }),
  ];
  process.on('exit', draft.save);
  conversation.attend();
  scrollback.refresh();
  const unmount = renderFrames(<ChatPage chat={chat} size={tty.size} env={env} />, tty.size, (rows) =>
    scrollback.showFrame(rows),
  );
  if (prompt) chat.send(prompt, { images: options.images });
  else chat.composer.insert(attach('', options.images));
  takeKeys();

  const destination = await Promise.race([leaving, aborted(tty.ending, chat).then(() => 'quit' as const)]);
  await away?.catch(() => {});

  tty.listen(undefined);
  await conversation.finishPending();
  unmount();
  for (const unsubscribe of subscriptions) unsubscribe();
  process.off('exit', draft.save);
  const unsaved = draft.save() ? '' : `\nYour draft could not be saved, so here it is:\n${chat.unsentText}`;
  scrollback.close(unsaved ? proseRows(unsaved, view().width) : []);
  return destination;
}
