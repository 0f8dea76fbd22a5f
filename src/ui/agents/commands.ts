import type { Input } from '../../terminal/input.ts';
import { isRunning, type Task } from '../../thread/task.ts';
import type { TaskPage } from '../chat/context.ts';
import { FIELD } from '../field/text-field.ts';
import { type Command, commands, isKeyOf, keyOf, press } from '../kit/commands.ts';
import { ENTRY } from '../kit/field.tsx';
import { QUESTION } from '../kit/notices.ts';
import { nameOf } from '../tasks/labels.ts';
import type { Agents } from './agents.ts';
import type { Entry } from './visit.ts';

/** For the task under the cursor. */
const onTask = (run: (page: Agents, task: Task, nth: number) => unknown): Pick<Command<Agents>, 'when' | 'run'> => ({
  when: ({ task }) => task,
  run: (page, _, nth) => page.task && run(page, page.task, nth),
});

const toPage = (page: TaskPage['page']) => onTask(({ visit }, { id }) => visit.leave({ page, threadId: id }));
const toChat = (): string => `${keyOf(TASKS.open)} opens the chat, where you can read all of it and answer.`;
const remove = (way: 'bin' | 'archive') => ({
  hint: ({ task }: Agents) => task && way,
  run: ({ removals }: Agents): void => removals.remove(way, keyOf(LIST.undo)),
});

export const LIST = commands<Agents>()({
  up: { keys: ['up', 'k', 'ctrl+p'], help: 'Up', run: ({ list }) => list.moveBy(-1) },
  down: { keys: ['down', 'j', 'ctrl+n'], help: 'Down', run: ({ list }) => list.moveBy(1) },
  previousGroup: { keys: ['shift+up'], help: 'Previous group', run: ({ list }) => list.moveByGroup(-1) },
  nextGroup: { keys: ['shift+down'], help: 'Next group', run: ({ list }) => list.moveByGroup(1) },
  pageUp: { keys: ['pageup'], help: 'Up one page', run: ({ list }) => list.moveBy(-list.window.size) },
  pageDown: { keys: ['pagedown'], help: 'Down one page', run: ({ list }) => list.moveBy(list.window.size) },
  first: { keys: ['home'], help: 'First row', run: ({ list }) => list.moveTo(0) },
  last: { keys: ['end'], help: 'Last row', run: ({ list }) => list.moveTo(Infinity) },
  mark: { keys: [' '], help: 'Select, to act on several', run: ({ list }) => list.toggleMark() },
  search: { keys: ['/'], help: 'Search titles and messages', hint: 'search', run: (page) => page.writeSearch() },
  showBin: {
    keys: ['ctrl+b', 'b'],
    help: 'Show or leave the bin',
    hint: 'show bin',
    run: ({ list }) => list.toggleTab('bin'),
  },
  showArchive: { keys: ['v'], help: 'Show or leave the archive', run: ({ list }) => list.toggleTab('archive') },
  nextHost: {
    keys: ['h'],
    help: 'Show the next machine, or all',
    hint: 'host',
    when: ({ hosts }) => hosts.states.get().length > 0,
    run: (page) => page.cycleHost(),
  },
  undo: { keys: ['u', 'alt+z'], help: 'Undo a bin or an archive', run: ({ removals }) => removals.undo() },
  refresh: {
    keys: ['ctrl+r'],
    help: 'Refresh',
    hint: ({ board, hosts }) => (board.get().link === 'offline' || hosts.needingPrompt.length > 0) && 'reconnect',
    run: (page) => page.reconnect(),
  },
  help: { keys: ['?'], help: 'Show the keys', hint: 'help', run: ({ help }) => help.open() },
  back: {
    keys: ['escape'],
    help: 'Clear, or go back',
    hint({ list, visit }) {
      const { query, tab } = list.options.get();
      if (list.marked.size > 0) return `clear ${list.selection.length} selected`;
      return query ? 'clear search' : (tab !== 'tasks' || visit.canGoBack) && 'back';
    },
    run: (page) => page.back(),
  },
  quit: {
    keys: ['q', 'ctrl+c'],
    help: 'Quit; tasks keep running',
    hint: 'quit',
    run: ({ visit }) => visit.leave('quit'),
  },
});

export const TASKS = commands<Agents>()({
  open: {
    keys: ['enter', 'right'],
    help: 'Open the chat',
    hint: 'open',
    ...onTask(({ visit }, { id }) => visit.leave({ threadId: id })),
  },
  start: {
    keys: ['n'],
    help: 'Start a task from here',
    hint: 'new',
    run: (page) => page.composers.writeNewTask(page.shownHost),
  },
  newChat: { keys: ['c'], help: 'Open a new chat', run: (page) => page.visit.leave(page.newChat(page.shownHost)) },
  reply: {
    keys: ['m'],
    help: 'Reply with a message',
    hint: 'reply',
    ...onTask((page, task) => page.composers.writeReply(task)),
  },
  approve: {
    keys: ['y'],
    help: 'Approve what it asks, once',
    hint: ({ task, approvals }) =>
      task?.approval &&
      task.approval.subject.kind !== 'form' &&
      approvals.verdict(task.approval) === 'ready' &&
      'approve',
    ...onTask((page, task) => page.answer(task, 'once', toChat())),
  },
  answer: {
    keys: ['1', '2', '3', '4', '5'],
    help: 'Give a numbered answer',
    ...onTask((page, task, nth) => page.answer(task, task.approval?.decisions[nth], toChat())),
  },
  trajectory: {
    keys: ['t', 'ctrl+t'],
    help: 'Open the trajectory',
    hint: 'trajectory',
    ...onTask(({ visit }, { id }) => visit.leave({ trajectory: id })),
  },
  review: { keys: ['R'], help: 'Review its changes', hint: 'review', ...toPage('review') },
  land: { keys: ['L'], help: 'Land its work', hint: 'land', ...toPage('land') },
  attempts: { keys: ['A'], help: 'Compare its attempts', ...toPage('attempts') },
  stop: {
    keys: ['x'],
    help: 'Stop the turn',
    hint: ({ task }) => isRunning(task?.status) && 'stop',
    run: (page) => page.stop(),
  },
  rename: { keys: ['r'], help: 'Rename', ...onTask((page, task) => page.writeName(task)) },
  pin: { keys: ['p'], help: 'Pin or unpin', hint: 'pin', run: (page) => page.pin() },
  fork: {
    keys: ['f'],
    help: 'Fork',
    ...onTask((page, task) =>
      page.reveal(page.synced(page.board.call('forkThread', { threadId: task.id })), `Forked ${nameOf([task])}`),
    ),
  },
  bin: { keys: ['ctrl+k', 'd'], help: 'Move to the bin for 30 days', ...remove('bin') },
  archive: { keys: ['ctrl+e', 'a'], help: 'Archive, with no expiry', ...remove('archive') },
  nextFilter: { keys: ['tab'], help: 'Next status filter', hint: 'filter', run: ({ list }) => list.cycleFilter(1) },
  previousFilter: { keys: ['shift+tab'], help: 'Previous status filter', run: ({ list }) => list.cycleFilter(-1) },
  group: {
    keys: ['g'],
    help: 'Group by status or project',
    hint: 'group',
    run: ({ list: { options } }) =>
      options.patch({ grouping: options.get().grouping === 'status' ? 'project' : 'status' }),
  },
});

export const BIN = commands<Agents>()({
  restore: {
    keys: ['enter'],
    help: 'Restore',
    hint: 'restore',
    ...onTask(({ removals }) => removals.bringBack('bin')),
  },
  deleteForGood: {
    keys: ['D'],
    help: 'Delete for good; it asks first',
    hint: 'delete for good',
    ...onTask(({ removals }) => removals.deleteForGood()),
  },
});

export const ARCHIVE = commands<Agents>()({
  unarchive: {
    keys: ['enter'],
    help: 'Unarchive',
    hint: 'unarchive',
    ...onTask(({ removals }) => removals.bringBack('archive')),
  },
  bin: { keys: ['ctrl+k', 'd'], help: 'Move to the bin for 30 days', ...remove('bin') },
});

/** Gives a key to the part of the page that has the keys: a field, the help, a question or the list. */
export function handleAgentsKey(page: Agents, input: Input): void {
  const { entry, help, list, notices } = page;
  const [question] = notices.state.get().questions;
  notices.clear();
  // A question that comes late waits for the field to close, or a typed letter would answer it.
  if (entry?.kind === 'message') entry.composer.handle(input);
  else if (entry) edit(page, entry, input);
  else if (help.isOpen) help.handle(input, LIST);
  else if (question) press(question, input, QUESTION);
  else notices.attempt(press(page, input, LIST, { tasks: TASKS, bin: BIN, archive: ARCHIVE }[list.options.get().tab]));
}

function edit(page: Agents, { kind, field, accept }: Exclude<Entry, { kind: 'message' }>, input: Input): void {
  const close = (isAccepted: boolean) => {
    page.entry = undefined;
    if (isAccepted) page.notices.attempt(accept?.());
    else if (kind === 'search') field.set('');
  };
  const isUsed = press({ close }, input, ENTRY) || field.handle(input);
  if (kind !== 'search') return;
  page.find(field.text);
  if (!isUsed && isKeyOf(FIELD.up, input)) page.list.moveBy(-1);
  if (!isUsed && isKeyOf(FIELD.down, input)) page.list.moveBy(1);
}
