// Gives each key to the part of the page that has the keys: a field, the help, a question or the list.
import type { Input } from '../../terminal/input.ts';
import { type Action, actionFor } from '../keys.ts';
import type { Shelf } from '../tasks/listing.ts';
import type { Agents, Entry, Visit } from './agents.ts';
import { runTaskAction } from './task-actions.ts';

export function handleInput(page: Agents, input: Input, visit: Visit): void {
  const { entry, help } = page.state.get();
  const [question] = page.dialogue.state.get().questions;
  page.dialogue.state.patch({ notice: undefined });
  // A question that comes late waits for the field to close, or a typed letter would answer it.
  if (entry) edit(page, entry, input);
  else if (help !== undefined) readHelp(page, help, actionFor('list', input));
  else if (!question) browse(page, input, visit);
  else if (actionFor('question', input)) question.answer(actionFor('question', input) === 'yes');
}

function browse(page: Agents, input: Input, visit: Visit): void {
  const { shelf } = page.list.options.get();
  const common = actionFor('list', input);
  if (common) {
    navigate(page, common, visit);
  } else if (shelf === 'tasks') {
    runTaskAction(page, input, visit);
  } else {
    const action = shelf === 'bin' ? actionFor('bin', input) : actionFor('archive', input);
    if (action === 'restore' || action === 'unarchive') page.removals.bringBack(shelf);
    else if (action === 'deleteForGood') page.removals.deleteForGood();
    else if (action === 'bin') page.removals.remove('bin');
  }
}

function navigate(page: Agents, action: Action<'list'>, visit: Visit): void {
  const { list } = page;
  const toggle = (shelf: Shelf) => list.show({ shelf: list.options.get().shelf === shelf ? 'tasks' : shelf });
  const actions: Record<Action<'list'>, () => void> = {
    up: () => list.moveTo(list.index - 1),
    down: () => list.moveTo(list.index + 1),
    previousGroup: () => list.moveByGroup(-1),
    nextGroup: () => list.moveByGroup(1),
    pageUp: () => list.moveTo(list.index - list.window.size),
    pageDown: () => list.moveTo(list.index + list.window.size),
    first: () => list.moveTo(0),
    last: () => list.moveTo(Infinity),
    mark: () => list.toggleMark(),
    search: () => {
      const field = page.newField(list.options.get().query);
      const entry = { label: 'Search', placeholder: 'Words of a title, a folder or a message', field, accept() {} };
      page.state.patch({ entry: { kind: 'search', ...entry } });
    },
    showBin: () => toggle('bin'),
    showArchive: () => toggle('archive'),
    undo: () => page.removals.undo(),
    refresh: () => page.dialogue.attempt(page.board.refresh()),
    help: () => page.state.patch({ help: 0 }),
    back: () => back(page, visit),
    quit: () => visit.leave('quit'),
  };
  actions[action]();
}

function back(page: Agents, visit: Visit): void {
  const { query, shelf, filter } = page.list.options.get();
  if (page.list.marked.size > 0) page.list.marked.clear();
  else if (query) page.search.find('');
  else if (shelf !== 'tasks') page.list.show({ shelf: 'tasks' });
  else if (visit.canGoBack) visit.leave('back');
  else if (filter !== 'all') page.list.show({ filter: 'all' });
}

function edit(page: Agents, entry: Entry, input: Input): void {
  const action = actionFor('entry', input);
  if (action) page.state.patch({ entry: undefined });
  if (action === 'accept') entry.accept();
  const used = action !== undefined || entry.field.handle(input);
  if (entry.kind !== 'search') return;
  page.search.find(action === 'leave' ? '' : entry.field.text);
  const edge = used ? undefined : actionFor('field', input);
  if (edge) page.list.moveTo(page.list.index + (edge === 'up' ? -1 : 1));
}

function readHelp(page: Agents, top: number, action: Action<'list'> | undefined): void {
  const step = { up: -1, down: 1, pageUp: -10, pageDown: 10 }[action as string];
  page.state.patch({ help: step === undefined ? undefined : Math.max(0, top + step) });
}
