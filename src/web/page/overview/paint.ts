import { scaleLinear } from 'd3-scale';
import { formatClock, formatDay, formatDuration } from '../../../trajectory/format.ts';
import { type Interval, ticksOf } from './axis.ts';
import { type Bar, LANES, type Plot, type Turn } from './plot.ts';

/** Pixels above the lanes, for turn numbers, and below them, for clock times. */
export const HEAD = 16;
export const FOOT = 18;
const TICK_SPACING = 96;
const THINNEST_BAR = 3;

interface Brush {
  readonly pen: CanvasRenderingContext2D;
  readonly width: number;
  /** Of the lanes. */
  readonly height: number;
  readonly view: Interval;
  x(place: number): number;
  use(variable: string, alpha?: number): void;
}

export function paint(canvas: HTMLCanvasElement, plot: Plot, view: Interval): void {
  const { clientWidth: width, clientHeight } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  const pen = canvas.getContext('2d');
  if (!pen || width === 0) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  pen.font = `10px ${style.fontFamily}`;
  const colours = new Map<string, string>();
  const use = (variable: string, alpha = 1) => {
    if (!colours.has(variable)) colours.set(variable, resolveColour(canvas, variable));
    pen.fillStyle = colours.get(variable) ?? '';
    pen.globalAlpha = alpha;
  };
  const brush = { pen, width, height: clientHeight - HEAD - FOOT, view, x: scaleLinear(view, [0, width]), use };
  const turns = plot.turnsIn(view);
  paintTurns(brush, plot, turns);
  paintRests(brush, plot);
  paintTicks(brush, plot);
  paintBars(brush, plot, turns);
}

/** A canvas understands neither `var()` nor `light-dark()`, so the element computes the colour. */
function resolveColour(canvas: HTMLCanvasElement, variable: string): string {
  canvas.style.color = `var(--${variable})`;
  return getComputedStyle(canvas).color;
}

function paintTurns({ pen, width, height, x, use }: Brush, { axis }: Plot, turns: readonly Turn[]): void {
  for (const { section, extent } of turns) {
    const [from, to] = [axis.place(extent[0]), axis.place(extent[1])];
    const [left, right] = [Math.max(0, x(from)), Math.min(width, x(to))];
    if (right - left < 4) continue;
    use('text', 0.045);
    pen.fillRect(left, 2, right - left - 1, HEAD + height - 2);
    if (section.number === undefined || right - left < 28) continue;
    use(section.state === 'failed' ? 'danger' : 'muted');
    pen.fillText(right - left < 64 ? `${section.number}` : `Turn ${section.number}`, left + 4, HEAD - 3);
  }
  use('border', 0.7);
  for (const lane of Object.values(LANES)) {
    pen.fillRect(0, Math.round(HEAD + (lane.top + lane.height) * height), width, 1);
  }
}

function paintRests({ pen, width, height, view, x, use }: Brush, { axis }: Plot): void {
  const first = axis.time(view[0]);
  axis.stretches.forEach(([to], index) => {
    const from = axis.stretches[index - 1]?.[1];
    if (from === undefined || to < first) return;
    const [left, right] = [Math.max(0, x(axis.place(from))), Math.min(width, x(axis.place(to)))];
    if (right - left < 6) return;
    const middle = Math.round((left + right) / 2);
    use('muted', 0.55);
    for (let y = HEAD + 2; y < HEAD + height - 2; y += 5) {
      for (const side of [-2, 1]) pen.fillRect(middle + side, y, 1, 2);
    }
    const rest = formatDuration(to - from);
    const label = [`idle ${rest}`, rest].find((text) => pen.measureText(text).width < right - left);
    use('muted');
    if (label) pen.fillText(label, middle - pen.measureText(label).width / 2, HEAD - 3);
  });
}

function paintTicks({ pen, width, height, view, x, use }: Brush, { axis }: Plot): void {
  const spacing = (TICK_SPACING * (view[1] - view[0])) / width;
  const dated = formatDay(axis.stretches[0]?.[0] ?? 0) !== formatDay(axis.stretches.at(-1)?.[1] ?? 0);
  let lastDate = '';
  for (const time of ticksOf(axis, view, spacing)) {
    const left = Math.round(x(axis.place(time)));
    use('border');
    pen.fillRect(left, HEAD + height, 1, FOOT - 4);
    use('muted');
    const date = formatDay(time);
    const label =
      dated && date !== lastDate
        ? `${date.slice(5)} ${formatClock(time).slice(0, 5)}`
        : formatClock(time, spacing < 1000);
    lastDate = date;
    if (left + 4 + pen.measureText(label).width < width) pen.fillText(label, left + 4, HEAD + height + 13);
  }
}

export function colourOf({ span, record }: Bar): string {
  if (span.state === 'failed' && record) return 'danger';
  if ((span.state === 'interrupted' || span.state === 'unfinished') && record) return 'warning';
  return record?.kind ?? 'assistant';
}

function paintBars({ pen, width, height, view, x, use }: Brush, plot: Plot, turns: readonly Turn[]): void {
  // Skipping what would land on painted pixels bounds the drawing by the width, however many records there are.
  const lastPainted = new Map<number, { left: number; length: number }>();
  let reached = -Infinity;
  const distinct = turns.filter(({ extent, hasTrouble }) => {
    const right = Math.floor(x(plot.axis.place(extent[1])));
    const isHidden = right === reached && !hasTrouble;
    reached = right;
    return !isHidden;
  });
  for (const bar of distinct.flatMap(plot.barsOf)) {
    if (bar.from > view[1] || bar.to < view[0]) continue;
    const left = Math.max(-4, x(bar.from));
    const length = Math.max(THINNEST_BAR, Math.min(width + 4, x(bar.to)) - left - 0.5);
    const last = lastPainted.get(bar.top);
    if (last && left < last.left + 1 && length < last.length + 1 && bar.span.state === 'completed') continue;
    lastPainted.set(bar.top, { left, length });
    const [top, thickness] = [HEAD + bar.top * height, bar.height * height - 1];
    use(colourOf(bar));
    pen.beginPath();
    if (bar.span.phase === 'waiting') {
      pen.rect(left, top + thickness / 2 - 0.5, length, 1);
      pen.fill();
      use(colourOf(bar), 0.22);
      pen.roundRect(left, top, length, thickness, 2);
    } else if (bar.span.end === undefined && bar.span.state === 'running') {
      pen.moveTo(left, top);
      pen.lineTo(left + 8, top + thickness / 2);
      pen.lineTo(left, top + thickness);
    } else {
      pen.roundRect(left, top, length, thickness, 2);
    }
    pen.fill();
    if (!bar.record || length < 56 || thickness < 11) continue;
    const { label } = bar.record;
    const room = Math.floor((length - 10) / pen.measureText('0').width);
    use('bg');
    pen.fillText(
      label.length > room ? `${label.slice(0, room - 1)}…` : label,
      Math.max(0, left) + 5,
      top + thickness / 2 + 3.5,
      length - 10,
    );
  }
}
