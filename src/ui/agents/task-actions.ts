// What the keys do to a task in the list.
import { oneLine } from '../../base/text.ts';
import type { Input } from '../../terminal/input.ts';
import type { Decision } from '../../thread/model.ts';
import type { Task } from '../../thread/task.ts';
import { type Action, actionFor, KEYS, keyOf } from '../keys.ts';
import { nameOf } from '../tasks/names.ts';
import type { Agents, Visit } from './agents.ts';

const TRUST_MEANS = 'Its own Codex settings, hooks and rules then take effect, and they can run commands.';

export const isRunning = ({ status }: Task) => status === 'working' || status === 'needs-you';

export function runTaskAction(page: Agents, input: Input, visit: Visit): void {
  const { board, list, dialogue } = page;
  const task = list.current?.task;
  const actions: Record<Action<'tasks'>, () => void> = {
    open: () => task && visit.leave({ open: task.id }),
    start: () => start(page, visit),
    newChat: () => visit.leave('new'),
    reply: () => task && reply(page, task),
    approve: () => task && answer(page, task, 'once'),
    answer: () => task && answer(page, task, task.approval?.decisions[Number(input.text) - 1]),
    trajectory: () => task && visit.leave({ trajectory: task.id }),
    stop: () => stop(page),
    rename: () => task && rename(page, task),
    pin() {
      const { targets } = list;
      const pinned = targets.some((target) => !target.pinned);
      list.marked.clear();
      for (const { id } of targets) dialogue.attempt(board.pin(id, pinned));
    },
    fork: () => task && reveal(page, board.fork(task.id), `Forked ${nameOf([task])}`),
    bin: () => page.removals.remove('bin'),
    archive: () => page.removals.remove('archive'),
    nextFilter: () => list.cycleFilter(1),
    previousFilter: () => list.cycleFilter(-1),
    group: () => list.options.patch({ grouping: list.options.get().grouping === 'status' ? 'project' : 'status' }),
  };
  const action = actionFor('tasks', input);
  if (action) actions[action]();
}

function reveal({ list, dialogue }: Agents, made: Promise<string>, news: string): void {
  const select = list.selectLater();
  dialogue.attempt(made.then(select).then(() => dialogue.say('done', news)));
}

function start(page: Agents, { cwd, leave }: Visit): void {
  const draft = page.drafts.on(cwd);
  const accept = () => {
    if (!draft.field.text.trim()) return leave('new');
    page.search.find('');
    page.list.show({ filter: 'all' });
    const trusts = (folder: string) =>
      page.dialogue.ask(`Do you trust ${page.showFolder(folder)}? ${TRUST_MEANS}`, 'trust it and start');
    const started = draft.send(({ text, images }) => page.board.startTask(cwd, text, { images, trusts }));
    reveal(page, started, 'Started the task');
  };
  const label = `New task in ${page.showFolder(cwd)}`;
  page.state.patch({
    entry: { kind: 'message', label, placeholder: 'What should Codex do?', field: draft.field, accept },
  });
}

function reply(page: Agents, task: Task): void {
  const draft = page.drafts.on(task.id);
  const accept = () => {
    if (!draft.field.text.trim()) return;
    const sent = draft.send(({ text, images }) => page.board.reply(task.id, text, { images }));
    page.dialogue.attempt(sent.then(() => page.dialogue.say('done', `Sent to ${nameOf([task])}`)));
  };
  const placeholder = 'Your message; it steers a turn that is running';
  page.state.patch({
    entry: { kind: 'message', label: `Reply to ${nameOf([task])}`, placeholder, field: draft.field, accept },
  });
}

function rename(page: Agents, task: Task): void {
  const field = page.newField(task.name ?? '');
  const accept = () => {
    const name = oneLine(field.text);
    if (name && name !== task.name) page.dialogue.attempt(page.board.rename(task.id, name));
  };
  page.state.patch({
    entry: { kind: 'name', label: `Rename ${nameOf([task])}`, placeholder: 'A new name', field, accept },
  });
}

function stop({ board, list, dialogue }: Agents): void {
  if (list.displaced) return;
  // A held thread is passed on too, so that the user hears why it cannot be stopped from here.
  const running = list.targets.filter((task) => isRunning(task) || task.status === 'held');
  list.marked.clear();
  if (running.length === 0) dialogue.say('info', 'There is no running turn to stop.');
  else
    dialogue.attempt(
      Promise.all(running.map(({ id }) => board.stop(id))).then(() =>
        dialogue.say('done', `Stopped ${nameOf(running)}`),
      ),
    );
}

function answer({ board, approvals, dialogue }: Agents, { id, approval, status }: Task, decision?: Decision): void {
  const toChat = `${keyOf(KEYS.tasks.open)} opens the chat, where you can read all of it and answer.`;
  const needsChat = approval ? approval.subject.kind === 'form' : status === 'needs-you';
  if (needsChat) dialogue.say('info', toChat);
  if (needsChat || !approval || !decision || !approval.decisions.includes(decision)) return;
  const verdict = approvals.verdict(approval);
  if (verdict === 'not-shown') dialogue.say('info', `Not answered. ${toChat}`);
  else if (verdict === 'too-soon') dialogue.say('info', 'Not answered: this has only just appeared. Press again.');
  else {
    approvals.shown(undefined);
    dialogue.attempt(board.answer(id, approval.id, decision));
  }
}
