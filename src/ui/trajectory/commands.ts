import { FILTER_KINDS, isFiltering, patchedFiles } from '../../trajectory/filter.ts';
import { relativeTo } from '../../trajectory/format.ts';
import type { RecordKind } from '../../trajectory/model.ts';
import { TextField } from '../field/text-field.ts';
import { commands, keyOf } from '../kit/commands.ts';
import { type Explorer, VIEWS } from './explorer.ts';
import { goTo, leap, stepTo } from './go-to.ts';
import { isSearched } from './inspector-commands.ts';

const showView = (page: Explorer, index: number) => page.show(VIEWS.at(index % VIEWS.length) ?? page.view);
export const toMatch =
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
