// Gives each key to the part of the page that has the keys: the search field, the help, the inspector or the view.

import type { Input } from '../../terminal/input.ts';
import { TextField } from '../field/text-field.ts';
import { type Action, actionFor, KEYS, keyOf } from '../keys.ts';
import { nearestIndex } from '../scroll.ts';
import { timeOf } from './inspector.ts';
import { type TrajectoryPage, VIEWS } from './trajectory-page.ts';
import { slowestOf } from './view/statistics-rows.ts';
import { graphActions, inspectorActions, ledgerActions, timeActions } from './view-actions.ts';

/** What a key can ask of whatever runs the page. */
export interface Host {
  openThread(threadId: string): void;
  copy(text: string): Promise<'copied' | 'asked'>;
  back(): void;
  close(): void;
}

export function handleInput(page: TrajectoryPage, input: Input, host: Host): void {
  const { view, inspecting, help, search } = page.state.get();
  const common = actionFor('trajectory', input);
  const run = <Name extends string>(action: Name | undefined, actions: Record<Name, () => void>) => {
    if (action) actions[action]();
    return action !== undefined;
  };
  const runInView = () => {
    if (inspecting) return run(actionFor('inspector', input), inspectorActions(page, host));
    if (view === 'graph') return run(actionFor('graph', input), graphActions(page));
    if (view === 'time' && run(actionFor('time', input), timeActions(page))) return true;
    return view !== 'statistics' && run(actionFor('ledger', input), ledgerActions(page));
  };
  page.dialogue.state.patch({ notice: undefined });
  if (search) editSearch(page, search, input);
  else if (help !== undefined) {
    const step = { up: -1, down: 1, pageUp: -10, pageDown: 10 }[common as string];
    page.state.patch({ help: step === undefined ? undefined : Math.max(0, help + step) });
  } else if (!runInView()) run(common, commonActions(page, input, host));
}

function commonActions(page: TrajectoryPage, input: Input, host: Host): Record<Action<'trajectory'>, () => void> {
  const { view, inspecting } = page.state.get();
  const show = (index: number) => page.show(VIEWS.at(index % VIEWS.length) ?? view);
  const size = inspecting ? page.inspector.pager.height : (view === 'graph' ? page.walk : page.ledger).window.size;
  return {
    view: () => show(Number(input.text) - 1),
    nextView: () => show(VIEWS.indexOf(view) + 1),
    previousView: () => show(VIEWS.indexOf(view) - 1),
    up: () => move(page, -1),
    down: () => move(page, 1),
    pageUp: () => move(page, -Math.max(1, size - 1)),
    pageDown: () => move(page, Math.max(1, size - 1)),
    first: () => move(page, -Infinity),
    last: () => move(page, Infinity),
    inspect() {
      const slow = view === 'statistics' ? slowestOf(page)[page.slowIndex] : undefined;
      if (inspecting) page.state.patch({ inspecting: false });
      else if (slow || view !== 'statistics') page.inspect(slow?.id);
    },
    subagent() {
      const ids = page.subject?.record?.threadIds ?? [];
      const id = ids[page.subagentVisits++ % ids.length];
      if (id) host.openThread(id);
      else page.dialogue.say('info', 'This record names no subagent.');
    },
    search() {
      const search = new TextField(() => Infinity);
      search.set(page.ledger.query);
      if (view === 'statistics') page.show('ledger');
      page.state.patch({ search, inspecting: false });
    },
    nextMatch: () => moveToMatch(page, 1),
    previousMatch: () => moveToMatch(page, -1),
    loadAll: () => page.load('all'),
    help: () => page.state.patch({ help: 0 }),
    back: () => back(page, host),
    close: host.close,
  };
}

function move(page: TrajectoryPage, distance: number): void {
  const { view, inspecting } = page.state.get();
  if (inspecting) page.inspector.pager.scroll(distance);
  else if (view === 'statistics') {
    page.slowIndex = nearestIndex(page.slowIndex + distance, slowestOf(page).length);
  } else {
    const list = view === 'graph' ? page.walk : page.ledger;
    if (distance < 0 && list.index <= 0) page.load('page');
    list.moveBy(distance);
    const time = timeOf(page.subject);
    if (view === 'time' && time !== undefined && page.axis.anchor === undefined) page.axis.point(time);
  }
}

function moveToMatch(page: TrajectoryPage, direction: 1 | -1): void {
  const query = page.ledger.query.trim();
  if (!query) page.dialogue.say('info', `${keyOf(KEYS.trajectory.search)} starts a search.`);
  else if (page.state.get().view !== 'graph') page.ledger.moveToNext('record', direction);
  else if (!page.walk.moveToMatch(query, direction)) page.dialogue.say('info', 'No loaded record matches.');
}

function back(page: TrajectoryPage, host: Host): void {
  const { ledger, axis, walk } = page;
  if (page.state.get().inspecting) page.state.patch({ inspecting: false });
  else if (walk.replaying) walk.replay(false);
  else if (ledger.query) ledger.query = '';
  else if (ledger.range) [ledger.range, axis.anchor] = [undefined, undefined];
  else host.back();
}

function editSearch(page: TrajectoryPage, field: TextField, input: Input): void {
  const action = actionFor('entry', input);
  if (action) page.state.patch({ search: undefined });
  else field.handle(input);
  page.ledger.query = action === 'leave' ? '' : field.text;
  if (action !== 'accept' || !field.text.trim()) return;
  if (page.state.get().view !== 'graph') page.ledger.moveBy(0);
  if (page.state.get().view === 'graph' || page.ledger.current?.type === 'section') moveToMatch(page, 1);
}
