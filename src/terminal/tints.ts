// Backgrounds a shade off the terminal's own. A row names one by a stand-in code, and the flush puts in the colour.
import type { Rgb } from './replies.ts';
import type { Style } from './style.ts';
import { textWidth } from './width.ts';

interface Shade {
  /** What is mixed into a dark and into a light background, and how much of it. */
  readonly dark: readonly [Rgb, number];
  readonly light: readonly [Rgb, number];
  /** The nearest that 256 colours have, on dark and on light. */
  readonly indexed: readonly [number, number];
}

const GREEN: Rgb = [46, 170, 67];
const RED: Rgb = [248, 71, 63];
const SHADES = {
  band: { dark: [[255, 255, 255], 0.14], light: [[0, 0, 0], 0.06], indexed: [236, 254] },
  added: { dark: [GREEN, 0.2], light: [GREEN, 0.13], indexed: [22, 194] },
  removed: { dark: [RED, 0.2], light: [RED, 0.11], indexed: [52, 224] },
  addedWord: { dark: [GREEN, 0.42], light: [GREEN, 0.36], indexed: [28, 157] },
  removedWord: { dark: [RED, 0.42], light: [RED, 0.32], indexed: [88, 217] },
} satisfies Record<string, Shade>;
export type Tint = keyof typeof SHADES;

const NAMES = Object.keys(SHADES) as Tint[];
const OFF = '\x1b[49m';
const STAND_IN = /\x1b\[48;2;1;254;(\d)m/g;
/** The spaces that fill a tinted row. */
export const PADDING = /(?<! ) +\x1b\[49m$/;

export function tint(name: Tint): Style {
  const on = `\x1b[48;2;1;254;${NAMES.indexOf(name)}m`;
  return (text) => on + text.replaceAll(OFF, on) + OFF;
}

export const tintedRow = (name: Tint, row: string, width: number) =>
  tint(name)(row + ' '.repeat(Math.max(0, width - textWidth(row))));

export const isLight = ([red, green, blue]: Rgb) => red + green + blue > 384;

export interface Tints {
  /** The parameters of each tint's SGR sequence. */
  readonly codes: readonly string[];
  readonly isDark: boolean;
}

export function tintsFor(background: Rgb, hasTrueColour: boolean): Tints {
  const side = isLight(background) ? 'light' : 'dark';
  const codes = NAMES.map((name) => {
    const { indexed, [side]: mix } = SHADES[name] as Shade;
    const [colour, share] = mix;
    const mixed = background.map((value, at) => Math.round(value + ((colour[at] ?? 0) - value) * share));
    return hasTrueColour ? `48;2;${mixed.join(';')}` : `48;5;${indexed[side === 'dark' ? 0 : 1]}`;
  });
  return { codes, isDark: side === 'dark' };
}

/**
 * Without `tints`, where the background is not known or colour is off, a changed word is underlined. A row's padding
 * becomes an erase, which fills it as well but is neither copied nor wrapped by a resize.
 */
export function applyTints(row: string, tints: Tints | undefined): string {
  if (!row.includes('\x1b[48;2;1;254;')) return row;
  if (tints) {
    // On a dark tint, the plain colours are too dull to read.
    const readable = tints.isDark ? row.replace(/\x1b\[3([1-6])m/g, '\x1b[9$1m') : row;
    return readable.replace(PADDING, `\x1b[K${OFF}`).replace(STAND_IN, (_, at) => `\x1b[${tints.codes[at] ?? 49}m`);
  }
  const lined = row.replace(PADDING, '').replace(STAND_IN, (_, at) => `\x1b[${NAMES[at]?.endsWith('Word') ? 4 : 24}m`);
  return `${lined}\x1b[24m`;
}
