// What the keys of each view do.
import { count } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import type { Action } from '../keys.ts';
import type { TrajectoryPage } from './trajectory-page.ts';

const SHIFT_CELLS = 16;

export function ledgerActions({ ledger }: TrajectoryPage): Record<Action<'ledger'>, () => void> {
  return {
    previousTurn: () => ledger.moveToNext('section', -1),
    nextTurn: () => ledger.moveToNext('section', 1),
    toggle: () => ledger.fold(),
    fold: () => ledger.fold(true),
    unfold: () => ledger.fold(false),
    toggleAll: () => ledger.foldAll(),
  };
}

export function timeActions(page: TrajectoryPage): Record<Action<'time'>, () => void> {
  const { axis, ledger } = page;
  const step = (direction: 1 | -1) => {
    axis.step(direction);
    ledger.range = axis.selection ?? ledger.range;
  };
  return {
    earlier: () => step(-1),
    later: () => step(1),
    range() {
      axis.anchor = axis.anchor === undefined && axis.timeline ? axis.cursor : undefined;
      ledger.range = axis.selection ?? ledger.range;
    },
    zoomIn: () => axis.zoom(2),
    zoomOut: () => axis.zoom(0.5),
    panEarlier: () => axis.pan(-1),
    panLater: () => axis.pan(1),
    zoomTurn() {
      const { startedAt, durationMs } = page.subject?.section ?? {};
      const end = axis.timeline?.to;
      if (startedAt === undefined || end === undefined) page.dialogue.say('info', 'This turn has no recorded start.');
      else axis.fit([startedAt, Math.max(startedAt + 1, durationMs === undefined ? end : startedAt + durationMs)]);
    },
    fit: () => axis.fit(),
  };
}

export function graphActions(page: TrajectoryPage): Record<Action<'graph'>, () => void> {
  const { walk } = page;
  return {
    replay: () => walk.replay(!walk.replaying),
    pause: () => walk.pause(!walk.paused),
    speed: () => walk.nextSpeed(),
    edges: () => walk.highlightNext(),
    earlier() {
      if (walk.graph.before === 0) page.load('page');
      walk.moveWindow(-1);
    },
    later: () => walk.moveWindow(1),
  };
}

export function inspectorActions(
  { inspector, dialogue }: TrajectoryPage,
  host: { copy(text: string): Promise<'copied' | 'asked'> },
): Record<Action<'inspector'>, () => void> {
  async function copy() {
    const part = await inspector.wholePart();
    if (!part) return dialogue.say('info', 'There is no text to copy.');
    const what = `${safeLine(part.title)}, ${count(part.text.length, 'character')}`;
    const isCopied = (await host.copy(part.text)) === 'copied';
    dialogue.say('done', isCopied ? `Copied ${what}` : `Sent ${what}, to the terminal's clipboard`);
  }
  const shift = (cells: number) => {
    if (!inspector.wrap) inspector.shift = Math.max(0, inspector.shift + cells);
  };
  const open = (levels: number) => {
    inspector.depth = Math.max(1, Math.min(inspector.depth, inspector.levels) + levels);
  };
  return {
    nextPart: () => inspector.pager.nextPart(1),
    previousPart: () => inspector.pager.nextPart(-1),
    copy: () => dialogue.attempt(copy()),
    raw: () => inspector.toggleRaw(),
    wrap() {
      inspector.wrap = !inspector.wrap;
      inspector.shift = 0;
    },
    left: () => shift(-SHIFT_CELLS),
    right: () => shift(SHIFT_CELLS),
    fold: () => open(-1),
    unfold: () => open(1),
  };
}
