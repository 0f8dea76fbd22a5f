// The time overview: three lanes over an axis, and the bar of a single row.

import { paint, type Style } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { formatClock, formatDuration, formatProgress, formatTime, turnSpan } from '../../../trajectory/format.ts';
import type { LedgerRow } from '../../../trajectory/ledger.ts';
import type { Span as Mark } from '../../../trajectory/timeline.ts';
import { rememberLast } from '../../kit/remember-last.ts';
import type { Explorer } from '../explorer.ts';
import { timeOf } from '../inspector.ts';
import type { TimeAxis } from '../time-axis.ts';
import { stretchRow } from './stretch-rows.ts';

/** The cells before the bars of the time view. */
export const LABEL_WIDTH = 26;
const LANE_WIDTH = 8;
const LANES = { input: paint.cyan, model: paint.blue, tool: paint.green };
const GLYPHS = { waiting: '┄', lasting: '━', start: '┃' };

const rememberLanes = rememberLast<string[][]>();
const rememberMarks = rememberLast<Map<string, Mark[]>>();

export function overviewRows(page: Explorer, width: number): string[] {
  const { axis, ledger, subject } = page;
  const { spansDays, hasEarlier, hasLater, sections } = page.trajectory;
  const isTimeView = page.state.get().view === 'time';
  const left = isTimeView ? LABEL_WIDTH : LANE_WIDTH;
  axis.cells = Math.max(2, width - left - 1);
  const { timeline: times, view, cells } = axis;
  if (!times) return isTimeView ? [paint.dim(' No times were recorded.')] : [];

  const lanes = rememberLanes([times, ...view, cells], () =>
    Object.keys(LANES).map((lane) =>
      drawMarks(
        axis,
        times.spans.filter((mark) => mark.lane === lane),
      ),
    ),
  );
  const [first, last] = ledger.range?.map((time) => axis.cellOf(time)) ?? [];
  const inRange = (cell: number) => first !== undefined && last !== undefined && cell >= first && cell <= last;
  const time = isTimeView ? axis.cursor : timeOf(subject);
  const cursor = time === undefined ? -1 : axis.cellOf(time);
  const legend = isTimeView
    ? [`${GLYPHS.start} start only`, `${GLYPHS.waiting} first token`, `${GLYPHS.lasting} duration`]
    : [];
  const rows = Object.entries(LANES).map(([name, style], at) => {
    const label = ` ${paint.dim(fit(legend[at] ?? '', left - LANE_WIDTH))}${style(name.padStart(LANE_WIDTH - 2))} `;
    return (
      label +
      (lanes[at] ?? []).map((cell, index) => (cell === ' ' && index === cursor ? paint.dim('│') : cell)).join('')
    );
  });

  const ruler = Array.from({ length: cells }, (_, cell) =>
    cell === cursor ? '▲' : inRange(cell) ? paint.cyan('▀') : paint.dim('─'),
  );
  const loaded = turnSpan(sections);
  const isPart = hasEarlier || hasLater;
  const [from, to, length] = [
    formatTime(view[0], spansDays),
    formatTime(view[1], spansDays),
    formatDuration(view[1] - view[0]) + (isPart ? ` of ${loaded?.words ?? 'what is loaded'}` : ''),
  ];
  const gap = Math.max(2, cells - from.length - to.length - length.length);
  const ends = from + ' '.repeat(Math.floor(gap / 2)) + length + ' '.repeat(Math.ceil(gap / 2)) + to;
  const at = isTimeView ? ` ▲ ${formatClock(axis.cursor)} +${formatDuration(axis.cursor - times.from)}` : '';
  const { overview = [], progress } = page.survey.state ?? {};
  const strip =
    progress === 1
      ? stretchRow(overview, cells, loaded)
      : paint.dim(page.survey.isStopped ? 'stopped' : `reading ${formatProgress(progress)}`);
  const whole = isPart ? [`${paint.dim('thread'.padStart(left - 1))} ${strip}`] : [];
  return [...whole, ...rows, ' '.repeat(left) + ruler.join(''), fit(at, left) + paint.dim(ends)];
}

export function barRow({ axis }: Explorer, row: Exclude<LedgerRow, { type: 'request' }>): string {
  const { timeline: times } = axis;
  const marks = rememberMarks([times], () => {
    const byId = new Map<string, Mark[]>();
    for (const mark of times?.spans ?? []) byId.set(mark.id, [...(byId.get(mark.id) ?? []), mark]);
    return byId;
  });
  const cursor = times ? axis.cellOf(axis.cursor) : -1;
  const cells = drawMarks(axis, marks.get(row.type === 'record' ? row.record.id : row.section.id) ?? []);
  return cells.map((cell, index) => (cell === ' ' && index === cursor ? paint.dim('│') : cell)).join('');
}

/** Where marks share a cell, a failure shows over all others, and waiting under them. */
function drawMarks(axis: TimeAxis, marks: readonly Mark[]): string[] {
  const cells = Array<string>(axis.cells).fill(' ');
  const ranks = new Uint8Array(axis.cells);
  for (const { start, end, phase, lane, state } of marks) {
    const isWaiting = phase === 'waiting';
    const rank = isWaiting ? 1 : state === 'failed' ? 4 : end === undefined ? 2 : 3;
    const style: Style = rank === 4 ? paint.red : state === 'unfinished' && !isWaiting ? paint.yellow : LANES[lane];
    const last = Math.min(axis.cells - 1, axis.cellOf(end ?? start));
    for (let cell = Math.max(0, axis.cellOf(start)); cell <= last; cell++) {
      if (rank <= (ranks[cell] ?? 0)) continue;
      ranks[cell] = rank;
      cells[cell] = style(isWaiting ? GLYPHS.waiting : end === undefined ? GLYPHS.start : GLYPHS.lasting);
    }
  }
  return cells;
}
