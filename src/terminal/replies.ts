// What we ask a terminal about itself, and how its answers read.

export type Rgb = readonly [number, number, number];

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Replies {
  /** The terminal's own name and version (XTVERSION). */
  readonly name?: string;
  readonly foreground?: Rgb;
  readonly background?: Rgb;
  /** A cell in pixels. Some terminals count points here. */
  readonly cell?: Size;
  /** A cell in device pixels, which only iTerm2's own query gives on a dense display. */
  readonly deviceCell?: Size;
  /** The text area in pixels. */
  readonly window?: Size;
  /** How many colours one sixel image may have. */
  readonly sixelColours?: number;
  /** What tmux says of the terminal outside it. */
  readonly tmux?: { readonly terminal: string; readonly passthrough: boolean; readonly trueColour: boolean };
  /** Whether the window has the focus, which the terminal tells unasked. */
  readonly focused?: boolean;
  /** Counts from 1. */
  readonly cursor?: { readonly row: number; readonly column: number };
  /** The version in the secondary device attributes. */
  readonly firmware?: number;
  /** Whether the background has turned dark, which the terminal tells unasked. */
  readonly turnedDark?: boolean;
  /** Whether the terminal knows the mode in which it tells that. */
  readonly reportsTheme?: boolean;
  /** Why the terminal is to be sent no image. */
  readonly imageRefusal?: string;
  /** Device attributes. Every terminal answers this, and it is asked last, so it ends the probe. */
  readonly attributes?: readonly number[];
}

export const QUERIES = '\x1b[>q\x1b[>c\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[16t\x1b[14t\x1b]1337;ReportCellSize\x1b\\';
export const CURSOR_QUERY = '\x1b[6n';
export const THEME_QUERY = '\x1b[?2031$p';
export const ATTRIBUTES_QUERY = '\x1b[c';
/** Only for a terminal with sixel: some others take it for an order to scroll. */
export const SIXEL_COLOURS_QUERY = '\x1b[?1;1;0S';

/** A terminal that has not finished answering by then is taken at what it has said. */
export const PROBE_TIMEOUT_MS = 1000;

const channel = (hex: string) => Math.round((Number.parseInt(hex, 16) / (16 ** hex.length - 1)) * 255);
const rgb = ([red = '0', green = '0', blue = '0']: string[]): Rgb => [channel(red), channel(green), channel(blue)];

function size([height, width, scale]: string[]): Size {
  const factor = Number(scale ?? 1);
  return { width: Number(width) * factor, height: Number(height) * factor };
}

const READERS: [RegExp, (fields: string[]) => Replies][] = [
  [/^\x1bP>\|([ -~]*)/, ([name]) => ({ name })],
  [/^\x1b\]10;rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i, (fields) => ({ foreground: rgb(fields) })],
  [/^\x1b\]11;rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i, (fields) => ({ background: rgb(fields) })],
  [/^\x1b\[6;(\d+);(\d+)t/, (fields) => ({ cell: size(fields) })],
  [/^\x1b\[4;(\d+);(\d+)t/, (fields) => ({ window: size(fields) })],
  [/^\x1b\]1337;ReportCellSize=([\d.]+);([\d.]+)(?:;([\d.]+))?/, (fields) => ({ deviceCell: size(fields) })],
  [/^\x1b\[([IO])$/, ([change]) => ({ focused: change === 'I' })],
  // F3 with a modifier is sent in the same form, and is given up.
  [/^\x1b\[(\d+);(\d+)R/, ([row, column]) => ({ cursor: { row: Number(row), column: Number(column) } })],
  [/^\x1b\[>\d*;(\d*)[\d;]*c/, ([version]) => ({ firmware: Number(version) })],
  [/^\x1b\[\?997;([12])n/, ([theme]) => ({ turnedDark: theme === '1' })],
  [/^\x1b\[\?2031;(\d)\$y/, ([state]) => ({ reportsTheme: state === '1' || state === '2' })],
  [/^\x1b\[\?1;0;(\d+)S/, ([count]) => ({ sixelColours: Number(count) })],
  [/^\x1b\[\?([\d;]*)c/, ([list = '']) => ({ attributes: list.split(';').map(Number) })],
];

/** Reads one whole control sequence as an answer, or gives nothing when it is not one. */
export function readReply(sequence: string): Replies | undefined {
  for (const [pattern, read] of READERS) {
    const match = pattern.exec(sequence);
    if (match) return read(match.slice(1));
  }
  return undefined;
}
