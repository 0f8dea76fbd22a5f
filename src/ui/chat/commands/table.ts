import { runningTurn } from '../../../thread/model.ts';
import { splitImages } from '../../field/attachments.ts';
import { FIELD } from '../../field/text-field.ts';
import { commands, keyOf, parseSlash } from '../../kit/commands.ts';
import { type Needs, type Part, workingTurn } from '../context.ts';
import type { LimitWait } from '../limit-wait.ts';
import type { Outbox, Outgoing } from '../outbox.ts';
import { plan } from './plan.ts';

/** What the keys that act on the draft have besides. */
export interface DraftKeys {
  readonly outbox: Outbox;
  readonly limitWait: LimitWait;
  /** The hint that stood in the footer when the key came. */
  readonly lastHint: string | undefined;
  readonly unsentText: string;
  submit(way: Outgoing['way']): unknown;
  /** Empties the composer into the history. */
  clearDraft(): void;
}

type Context = Needs<Part> & DraftKeys;

/** Its code is loaded when it is first used. */
const lazy =
  <Name extends string>(
    load: () => Promise<Record<NoInfer<Name>, (chat: Context, argument: string) => unknown>>,
    name: Name,
  ) =>
  async (chat: Context, argument: string) =>
    (await load())[name](chat, argument);
const holding = (run: (chat: Context, argument: string) => Promise<unknown>) => (chat: Context, argument: string) =>
  chat.holdKeys(() => run(chat, argument));
const changes = () => import('./changes.ts');
const copy = () => import('./copy.ts');
const model = () => import('./model.ts');
const rewind = () => import('./rewind.ts');
const threads = () => import('./threads.ts');
const tools = () => import('./tools.ts');
const isEmpty = ({ composer }: Context) => !composer.text;

/** Every command of the chat. Those with a slash name are listed in this order. */
export const CHAT = commands<Context>()({
  send: { keys: ['enter'], help: 'Send, or steer the running turn', run: (chat) => chat.submit('send') },
  queue: { keys: ['tab'], help: 'Queue the message for a turn of its own; when idle, send it', run: queue },
  takeBack: { keys: ['shift+left', 'alt+up'], help: 'Take the last queued message back, to edit it', run: takeBack },
  interrupt: {
    keys: ['escape'],
    help: 'Interrupt the turn and end its commands; twice when idle, go back to an earlier prompt',
    run: interrupt,
  },
  cancel: { keys: ['ctrl+c'], help: 'Clear the draft; twice on an empty one, quit', run: cancel },
  latestCall: {
    keys: ['f4', 'alt+o'],
    help: 'Inspect the latest tool call',
    run: (chat) => chat.showTrajectory('latest'),
  },
  lessEffort: {
    keys: ['shift+down', 'alt+,'],
    help: 'Lower the effort',
    run: async (chat) => (await model()).stepEffort(chat, -1),
  },
  moreEffort: {
    keys: ['shift+up', 'alt+.'],
    help: 'Raise the effort',
    run: async (chat) => (await model()).stepEffort(chat, 1),
  },

  model: { slash: 'model', help: 'Choose the model and its effort, or give them', run: lazy(model, 'changeModel') },
  permissions: {
    slash: 'permissions',
    help: 'Choose what Codex may do without asking',
    run: lazy(() => import('./permissions.ts'), 'changePermissions'),
  },
  plan: {
    keys: ['shift+tab'],
    slash: 'plan',
    help: 'Turn plan mode on or off; with a task, plan it',
    keyHelp: 'Turn plan mode on or off',
    run: plan,
  },
  status: {
    slash: 'status',
    help: 'Show tokens, context, limits, account and permissions',
    run: lazy(() => import('./status.ts'), 'showStatus'),
  },
  usage: {
    slash: 'usage',
    help: 'Sum all tokens by `project`, `day`, `model` or `thread`; takes a first date',
    run: lazy(() => import('./usage.ts'), 'showUsage'),
  },
  diff: {
    slash: 'diff',
    help: 'Show what the task changed; takes a turn, a branch, a path or `uncommitted`',
    run: lazy(changes, 'showDiff'),
  },
  rewind: {
    slash: 'rewind',
    help: 'Take the conversation, the files or both back to before a turn; also `undo`',
    run: lazy(rewind, 'rewind'),
  },
  checkpoints: {
    slash: 'checkpoints',
    help: 'Choose whether the turns of other programs get checkpoints',
    run: lazy(() => import('./checkpoints.ts'), 'chooseCover'),
  },
  review: {
    slash: 'review',
    help: 'Review changes, a branch, a commit, or what you describe',
    run: lazy(changes, 'review'),
  },
  compact: {
    slash: 'compact',
    help: 'Summarise the thread, to free its context',
    run: ({ feed }) => feed.call('compact'),
  },
  goal: {
    slash: 'goal',
    help: 'Show or set a goal; also pause, resume and clear',
    run: lazy(() => import('./goal.ts'), 'goal'),
  },
  copy: {
    keys: ['ctrl+o'],
    slash: 'copy',
    help: 'Copy the last answer, or a code block or formula of it',
    run: lazy(copy, 'copyAnswer'),
  },
  export: {
    slash: 'export',
    help: 'Save or copy the thread as Markdown; takes a path',
    run: lazy(() => import('./export.ts'), 'exportThread'),
  },
  new: { slash: 'new', help: 'Start a new thread', run: ({ leave }) => leave('new') },
  clear: {
    slash: 'clear',
    help: 'Clear the screen and the scrollback, and start a new thread',
    run: ({ leave }) => leave('clear'),
  },
  resume: {
    slash: 'resume',
    help: 'Open another thread, by name or from a list',
    run: holding(lazy(threads, 'resume')),
  },
  fork: { slash: 'fork', help: 'Go on in a copy of this thread', run: holding(lazy(threads, 'fork')) },
  worktree: {
    slash: 'worktree',
    help: 'Start a new thread in a worktree of its own; takes its first message',
    run: lazy(threads, 'worktree'),
  },
  changes: {
    slash: 'changes',
    help: 'Open the review page, to read and comment on the task’s changes',
    run: (chat) => chat.showTaskPage('review'),
  },
  land: {
    slash: 'land',
    help: 'Put the work of this task’s worktree on its base branch',
    run: (chat) => chat.showTaskPage('land'),
  },
  attempts: {
    slash: 'attempts',
    help: 'Compare the attempts at this task’s prompt',
    run: (chat) => chat.showTaskPage('attempts'),
  },
  rename: { slash: 'rename', help: 'Name this thread', run: lazy(threads, 'rename') },
  init: { slash: 'init', help: 'Have Codex write an AGENTS.md', run: lazy(threads, 'init') },
  mcp: { slash: 'mcp', help: 'List the MCP servers and their tools', run: lazy(tools, 'showMcpServers') },
  skills: { slash: 'skills', help: 'Choose a skill for your message', run: lazy(tools, 'pickSkill') },
  ps: { slash: 'ps', help: 'List the background commands', run: lazy(tools, 'showBackground') },
  stop: {
    slash: 'stop',
    help: 'End the background commands; with an id, that one',
    run: lazy(tools, 'stopBackground'),
  },
  agents: {
    keys: ['left'],
    slash: 'agents',
    help: 'Open the agents page',
    keyHelp: 'Open the agents page, when the draft is empty',
    when: isEmpty,
    run: (chat) => chat.showAgents(),
  },
  next: {
    keys: ['f3', 'alt+n'],
    slash: 'next',
    help: 'Open the next task that needs you',
    run({ feed, leave, hint }) {
      const [threadId] = feed.get().waiting;
      if (threadId) leave({ threadId, keepsSettings: true });
      else hint(feed.missing.tasks ? 'Other tasks are not followed with --remote' : 'No other task needs you');
    },
  },
  trajectory: {
    keys: ['ctrl+t'],
    slash: 'trajectory',
    help: 'Open the trajectory; with a number, at that tool call',
    keyHelp: 'Open the trajectory',
    run: (chat, call) => chat.showTrajectory(call || undefined),
  },
  details: {
    keys: ['ctrl+x'],
    slash: 'details',
    help: 'Switch between the turn at a glance and the full transcript',
    run: ({ toggleDetails, hint }): void =>
      hint(`${toggleDetails() ? 'The full transcript' : 'The turn at a glance'}; ${keyOf(CHAT.details)} switches back`),
  },
  redraw: {
    keys: ['ctrl+l'],
    help: 'Print the recent transcript anew, at the window’s width',
    run: ({ redraw }) => redraw(),
  },
  images: { slash: 'images', help: 'Ask iTerm2 again whether images may be shown', run: askForImages },
  history: {
    slash: 'history',
    help: 'Print the whole thread, from its first turn',
    run: ({ wholeHistory }) => wholeHistory.start(),
  },
  source: {
    slash: 'source',
    help: 'Print the last answer as the model wrote it, with its TeX',
    run: lazy(copy, 'showSource'),
  },
  login: { slash: 'login', help: 'Sign in to Codex', run: lazy(() => import('./account.ts'), 'login') },
  logout: { slash: 'logout', help: 'Sign out of Codex', run: lazy(() => import('./account.ts'), 'logout') },
  remoteControl: {
    slash: 'rc',
    help: "Let a phone drive Codex, by Codex's own remote control; also `off`, `status`",
    run: lazy(() => import('./remote-control.ts'), 'remoteControl'),
  },
  help: { slash: 'help', help: 'List the keys and commands', run: help },
  quit: {
    keys: ['ctrl+d'],
    slash: 'exit',
    help: 'Quit, and leave the task running',
    keyHelp: 'Quit, when the draft is empty',
    when: isEmpty,
    run: ({ leave }) => leave('quit'),
  },
});

/** The command that a draft calls. A draft that only starts with a slash, such as a path, is a message. */
export const parseCommand = (draft: string) => parseSlash(draft, CHAT);

/** Codex's queue holds messages only, and a command that was meant for later must not run now. */
function queue({ feed, composer: { text }, hint, submit }: Needs<'feed' | 'composer' | 'hint'> & DraftKeys): unknown {
  const isCommand = parseCommand(splitImages(text)[1]) || text.startsWith('!');
  if (isCommand && workingTurn(feed.get())) return hint(`A command cannot be queued; ${keyOf(CHAT.send)} runs it now`);
  return text.trim() && submit('queue');
}

async function takeBack({ outbox, hint }: Needs<'hint'> & DraftKeys): Promise<void> {
  if (await outbox.takeBack()) return;
  if (outbox.sending.get().length === 0) hint('No message is waiting');
  else hint(`Codex already has it; ${keyOf(CHAT.interrupt)} interrupts and brings it back`);
}

async function interrupt(chat: Context): Promise<void> {
  if (chat.wholeHistory.stop()) return;
  if (chat.limitWait.until.get()) {
    chat.limitWait.cancel();
    return chat.hint('It will not go on by itself');
  }
  const { link, thread } = chat.feed.get();
  const again = `${keyOf(CHAT.interrupt)} again to go back to an earlier prompt`;
  if (link !== 'connected' || thread.turns.length === 0 || runningTurn(thread) || chat.unsentText)
    await chat.feed.call('interruptChat');
  else if (chat.lastHint === again) await (await rewind()).rewind(chat, '');
  else chat.hint(again);
}

function cancel({
  composer,
  clearDraft,
  lastHint,
  hint,
  leave,
}: Needs<'composer' | 'hint' | 'leave'> & DraftKeys): void {
  const again = `${keyOf(CHAT.cancel)} again to quit`;
  if (composer.text) {
    clearDraft();
    hint(`${keyOf(FIELD.up)} brings the draft back`);
  } else if (lastHint === again) leave('quit');
  else hint(again);
}

async function askForImages({ tty, hint, redraw }: Needs<'tty' | 'hint' | 'redraw'>): Promise<void> {
  const { wasRefused, reason } = tty.display.get() ?? {};
  if (!wasRefused) return hint(reason ?? 'Images are on');
  await tty.askPermission(true);
  if (tty.display.get()?.wasRefused) hint('Math stays text');
  else redraw();
}

async function help(chat: Needs<'print'>): Promise<void> {
  (await import('./status.ts')).showHelp(chat, CHAT);
}
