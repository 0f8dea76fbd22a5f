// The keys that only one view of a trajectory has.
import { commands } from '../kit/commands.ts';
import type { Explorer } from './explorer.ts';
import type { TimeAxis } from './time-axis.ts';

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
