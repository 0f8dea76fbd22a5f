import { count } from '../../base/text.ts';
import { copyText } from '../../terminal/clipboard.ts';
import type { Input } from '../../terminal/input.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { FILTER_KINDS, isFiltering, patchedFiles } from '../../trajectory/filter.ts';
import { relativeTo } from '../../trajectory/format.ts';
import type { RecordKind } from '../../trajectory/model.ts';
import { TextField } from '../field/text-field.ts';
import { commands, keyOf, press } from '../kit/commands.ts';
import { ENTRY } from '../kit/field.tsx';
import { type Explorer, VIEWS } from './explorer.ts';
import { goTo, leap, stepTo } from './go-to.ts';
import type { TimeAxis } from './time-axis.ts';

const SHIFT_CELLS = 16;

const showView = (page: Explorer, index: number) => page.show(VIEWS.at(index % VIEWS.length) ?? page.view);
const toMatch =
  (direction: 1 | -1) =>
  (page: Explorer): void => {
    const { ledger, notices } = page;
    if (!isFiltering(ledger.filter)) notices.say('info', `${keyOf(TRAJECTORY.search)} starts a search.`);
    else if (page.view === 'graph' ? ledger.needsHits : ledger.isAround)
      notices.attempt(stepTo(page, page.hits, ledger.filter, direction, 'match', page.view === 'graph'));
    else page.moveToMatch(direction);
  };
const isNarrowed = ({ ledger }: Explorer) => isFiltering(ledger.filter) || ledger.range !== undefined;

const canLeap = (page: Explorer) => page.view !== 'statistics' && !page.isListing && !page.state.get().inspecting;
const toFailure = (direction: 1 | -1) => (page: Explorer) =>
  stepTo(page, page.failures, { failed: true }, direction, 'failure');
const showFile = (page: Explorer, path?: string) =>
  page.narrow({ file: path && relativeTo(page.trajectory.thread.cwd, path) });

export const TRAJECTORY = commands<Explorer>()({
  view: {
    keys: ['1', '2', '3', '4'],
    help: 'Ledger, time, graph, statistics',
    run: (page, _, nth) => showView(page, nth),
  },
  nextView: {
    keys: ['tab'],
    help: 'Next view',
    hint: 'view',
    run: (page) => showView(page, VIEWS.indexOf(page.view) + 1),
  },
  previousView: {
    keys: ['shift+tab'],
    help: 'Previous view',
    run: (page) => showView(page, VIEWS.indexOf(page.view) - 1),
  },
  up: { keys: ['up', 'k'], help: 'Up; it stops following', run: (page) => page.move(-1) },
  down: { keys: ['down', 'j'], help: 'Down', run: (page) => page.move(1) },
  pageUp: { keys: ['pageup'], help: 'Up one page', run: (page) => page.movePage(-1) },
  pageDown: { keys: ['pagedown'], help: 'Down one page', run: (page) => page.movePage(1) },
  first: { keys: ['home', 'g'], help: 'To the top; again loads more', run: (page) => page.move(-Infinity) },
  last: {
    keys: ['end', 'G'],
    help: 'To the end, and follow it',
    hint: ({ trajectory, list }) => trajectory.live && !list.following && 'follow',
    run: (page) => page.move(Infinity),
  },
  leapBack: {
    keys: ['{'],
    help: 'Leap back through the thread',
    hint: ({ trajectory }) => trajectory.hasEarlier && 'leap back',
    when: canLeap,
    run: (page) => leap(page, -1),
  },
  leapOn: {
    keys: ['}'],
    help: 'Leap on through the thread',
    hint: ({ trajectory }) => !!trajectory.hasLater && 'leap on',
    when: canLeap,
    run: (page) => leap(page, 1),
  },
  inspect: {
    keys: ['enter'],
    help: 'Inspect the record',
    hint: 'inspect',
    run(page) {
      const finding = page.view === 'statistics' ? page.findings[page.findingIndex] : undefined;
      const link = page.isListing ? page.hits.current : finding?.link;
      if (page.state.get().inspecting) page.back();
      else if (finding?.file) showFile(page, finding.file);
      else if (link) page.notices.attempt(goTo(page, link, true));
      else if (page.view !== 'statistics' && !page.isListing) page.inspect();
    },
  },
  subagent: {
    keys: ['s'],
    help: "Open the subagent's trajectory",
    hint: ({ subject, view }) => !!subject?.record?.threadIds?.length && view !== 'statistics' && 'subagent',
    run(page) {
      const ids = page.subject?.record?.threadIds ?? [];
      const id = ids[page.subagentVisits++ % ids.length];
      return id ? page.frame.openSubagent(id) : page.notices.say('info', 'This record names no subagent.');
    },
  },
  search: {
    keys: ['/'],
    help: 'Search the whole thread',
    hint: 'search',
    run(page) {
      if (page.view === 'statistics') page.show('ledger');
      page.state.patch({ search: new TextField(page.ledger.query), inspecting: false });
    },
  },
  nextMatch: { keys: ['n'], help: 'Next match', hint: 'next match', run: toMatch(1) },
  previousMatch: { keys: ['N'], help: 'Previous match', run: toMatch(-1) },
  nextFailure: { keys: ['f'], help: 'Next failure', run: toFailure(1) },
  previousFailure: { keys: ['F'], help: 'Previous failure', hint: 'failure', run: toFailure(-1) },
  onlyFailures: {
    keys: ['!'],
    help: 'Only failures, or all',
    run: (page) => page.narrow({ failed: !page.ledger.only.failed || undefined }),
  },
  onlyKind: {
    keys: ['K'],
    help: 'Only the next kind of record',
    run: (page) => page.narrow({ kind: FILTER_KINDS[FILTER_KINDS.indexOf(page.ledger.only.kind as RecordKind) + 1] }),
  },
  onlyFile: {
    keys: ['p'],
    help: 'Only the patches to its file',
    run(page) {
      const { file } = page.ledger.only;
      const record = page.subject?.record;
      const paths = record ? patchedFiles(record).map((path) => relativeTo(page.trajectory.thread.cwd, path)) : [];
      if (file || paths.length > 0) showFile(page, paths[paths.indexOf(file ?? '') + 1]);
      else page.notices.say('info', 'This record is no patch. Stats lists the files.');
    },
  },
  diff: {
    keys: ['d'],
    help: "Show the turn's diff",
    hint: 'diff',
    when: (page) => page.view !== 'statistics' && !page.isListing,
    run: (page) => page.inspect(page.subject?.section.id),
  },
  loadAll: { keys: ['L'], help: 'Load all that fits; Esc stops', run: (page) => page.load('all') },
  help: { keys: ['?'], help: 'Show the keys', hint: 'help', run: ({ help }) => help.open() },
  back: {
    keys: ['escape'],
    help: 'Clear, or go back',
    hint: (page) =>
      page.state.get().inspecting
        ? !isSearched(page) && 'back'
        : isNarrowed(page)
          ? page.ledger.isAround
            ? 'matches'
            : 'clear'
          : page.frame.back && 'back',
    run: (page) => page.back(),
  },
  close: {
    keys: ['q', 'ctrl+c', 'ctrl+t'],
    help: 'Close the trajectory',
    hint: (page) => !isNarrowed(page) && !page.frame.back && 'quit',
    run: ({ frame }) => frame.close(),
  },
});

export const LEDGER = commands<Pick<Explorer, 'ledger'>>()({
  previousTurn: {
    keys: ['[', 'shift+up'],
    help: 'Previous turn',
    run: ({ ledger }) => ledger.moveToNext('section', -1),
  },
  nextTurn: { keys: [']', 'shift+down'], help: 'Next turn', run: ({ ledger }) => ledger.moveToNext('section', 1) },
  toggle: { keys: [' '], help: 'Fold or unfold', hint: 'fold', run: ({ ledger }) => ledger.fold() },
  fold: { keys: ['left', 'h'], help: 'Fold', run: ({ ledger }) => ledger.fold(true) },
  unfold: { keys: ['right', 'l'], help: 'Unfold', run: ({ ledger }) => ledger.fold(false) },
  toggleAll: {
    keys: ['z'],
    help: 'Fold or unfold every turn',
    hint: 'fold all',
    run: ({ ledger }) => ledger.foldAll(),
  },
});

const isTree = ({ inspector }: Pick<Explorer, 'inspector'>) => inspector.levels > 1;
const isSearched = ({ inspector }: Pick<Explorer, 'inspector'>) => inspector.search.query !== '';

export const INSPECTOR = commands<Pick<Explorer, 'inspector' | 'notices' | 'frame' | 'state'>>()({
  clear: {
    keys: ['escape'],
    help: 'Clear the search',
    hint: 'clear',
    when: isSearched,
    run: ({ inspector }) => inspector.search.reset(),
  },
  search: {
    keys: ['/'],
    help: "Search the record's text",
    hint: 'search',
    run({ inspector, state }) {
      inspector.startSearch();
      state.patch({ search: new TextField('') });
    },
  },
  nextMatch: {
    keys: ['n'],
    help: 'Next match in the text',
    hint: 'next',
    when: isSearched,
    run: ({ inspector }) => inspector.search.step(1),
  },
  previousMatch: {
    keys: ['N'],
    help: 'Previous match in the text',
    when: isSearched,
    run: ({ inspector }) => inspector.search.step(-1),
  },
  copy: {
    keys: ['c', 'y'],
    help: 'Copy the part, verbatim',
    hint: 'copy',
    async run({ inspector, notices, frame }) {
      const part = await inspector.wholePart();
      if (!part) return notices.say('info', 'There is no text to copy.');
      const what = `${safeLine(part.title)}, ${count(part.text.length, 'character')}`;
      const isCopied = (await copyText(part.text, frame.env)) === 'copied';
      notices.say('done', isCopied ? `Copied ${what}` : `Sent ${what}, to the terminal's clipboard`);
    },
  },
  nextPart: {
    keys: ['tab', ']'],
    help: 'Next part',
    hint: 'part',
    run: ({ inspector }) => inspector.pager.nextPart(1),
  },
  previousPart: {
    keys: ['shift+tab', '['],
    help: 'Previous part',
    run: ({ inspector }) => inspector.pager.nextPart(-1),
  },
  raw: { keys: ['r'], help: 'Show or leave the raw JSON', hint: 'raw', run: ({ inspector }) => inspector.toggleRaw() },
  wrap: { keys: ['w'], help: 'Wrap long lines, or not', hint: 'wrap', run: ({ inspector }) => inspector.toggleWrap() },
  left: {
    keys: ['left', 'h'],
    help: 'Scroll left, when not wrapped',
    run: ({ inspector }) => inspector.shiftBy(-SHIFT_CELLS),
  },
  right: {
    keys: ['right', 'l'],
    help: 'Scroll right, when not wrapped',
    run: ({ inspector }) => inspector.shiftBy(SHIFT_CELLS),
  },
  fold: {
    keys: ['-'],
    help: 'Fold JSON by one level',
    hint: (page) => isTree(page) && 'fold',
    run: ({ inspector }) => inspector.unfold(-1),
  },
  unfold: {
    keys: ['+', '='],
    help: 'Unfold JSON by one level',
    hint: (page) => isTree(page) && 'unfold',
    run: ({ inspector }) => inspector.unfold(1),
  },
});

/** The ledger shows only the range that is being selected. */
const selecting =
  (change: (axis: TimeAxis) => void) =>
  ({ axis, ledger }: Explorer) => {
    change(axis);
    ledger.range = axis.selection ?? ledger.range;
  };

export const TIME = commands<Explorer>()({
  range: {
    keys: [' '],
    help: 'Start or end a range',
    hint: ({ axis }) => (axis.anchor === undefined ? 'range' : 'end range'),
    run: selecting((axis) => axis.toggleAnchor()),
  },
  earlier: { keys: ['left', 'h'], help: 'Move the time cursor back', run: selecting((axis) => axis.step(-1)) },
  later: {
    keys: ['right', 'l'],
    help: 'Move the time cursor on',
    hint: 'cursor',
    run: selecting((axis) => axis.step(1)),
  },
  zoomIn: { keys: ['+', '='], help: 'Zoom in at the cursor', hint: 'zoom', run: ({ axis }) => axis.zoom(2) },
  zoomOut: { keys: ['-'], help: 'Zoom out', run: ({ axis }) => axis.zoom(0.5) },
  panEarlier: { keys: ['<', 'shift+left'], help: 'Pan back', run: ({ axis }) => axis.pan(-1) },
  panLater: { keys: ['>', 'shift+right'], help: 'Pan on', hint: 'pan', run: ({ axis }) => axis.pan(1) },
  zoomTurn: {
    keys: ['t'],
    help: 'Zoom to the turn',
    hint: 'turn',
    run({ axis, subject, notices }) {
      const { startedAt, durationMs } = subject?.section ?? {};
      const end = axis.timeline?.to;
      if (startedAt === undefined || end === undefined) notices.say('info', 'This turn has no recorded start.');
      else axis.fit([startedAt, Math.max(startedAt + 1, durationMs === undefined ? end : startedAt + durationMs)]);
    },
  },
  fit: { keys: ['0'], help: 'Fit all that is loaded', hint: 'fit', run: ({ axis }) => axis.fit() },
});

export const GRAPH = commands<Explorer>()({
  replay: {
    keys: ['r'],
    help: 'Start or end a replay',
    hint: ({ walk }) => (walk.replaying ? 'end replay' : 'replay'),
    run: ({ walk }) => walk.replay(!walk.replaying),
  },
  pause: {
    keys: [' '],
    help: 'Pause the replay or the flow',
    hint: ({ walk }) => (walk.paused ? 'resume' : 'pause'),
    run: ({ walk }) => walk.pause(!walk.paused),
  },
  speed: { keys: ['x'], help: 'Replay at ×1, ×2 or ×4', hint: 'speed', run: ({ walk }) => walk.nextSpeed() },
  edges: {
    keys: ['e'],
    help: 'Highlight the next kind of edge',
    hint: 'edges',
    run: ({ walk }) => walk.highlightNext(),
  },
  earlier: {
    keys: ['['],
    help: 'Move the window back',
    hint: 'earlier',
    run(page) {
      if (page.walk.graph.before === 0) page.load('page');
      page.walk.moveWindow(-1);
    },
  },
  later: { keys: [']'], help: 'Move the window on', run: ({ walk }) => walk.moveWindow(1) },
});

/** Gives a key to the part of the page that has the keys: the search field, the help, the inspector or the view. */
export function handleTrajectoryKey(page: Explorer, input: Input): void {
  const { view, inspecting, search } = page.state.get();
  const own = inspecting
    ? [INSPECTOR]
    : page.isListing
      ? []
      : { ledger: [LEDGER], time: [TIME, LEDGER], graph: [GRAPH], statistics: [] }[view];
  page.notices.clear();
  if (search) editSearch(page, search, input);
  else if (page.help.isOpen) page.help.handle(input, TRAJECTORY);
  else page.notices.attempt(press<Explorer>(page, input, ...own, TRAJECTORY));
}

function editSearch(page: Explorer, field: TextField, input: Input): void {
  const { inspecting } = page.state.get();
  const close = (isAccepted: boolean) => {
    page.state.patch({ search: undefined });
    if (!isAccepted) field.set('');
    if (inspecting || !field.text.trim() || page.isListing) return;
    if (page.view !== 'graph') page.ledger.moveBy(0);
    if (page.view === 'graph' || page.ledger.current?.type === 'section') toMatch(1)(page);
  };
  if (!press({ close }, input, ENTRY)) field.handle(input);
  if (inspecting) page.inspector.search.setQuery(field.text);
  else if (page.ledger.query !== field.text) {
    page.ledger.query = field.text;
    page.refilter();
  }
}
