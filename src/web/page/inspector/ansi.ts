// A program's output as a terminal would leave it, in the theme's colours.
import type { CSSProperties } from 'react';
import { ProgramOutput } from '../../../terminal/program-output.ts';
import { safeText } from '../../../terminal/safe-text.ts';

export interface Run {
  readonly text: string;
  readonly className?: string;
  readonly style?: CSSProperties;
}

const NAMED = ['muted', 'danger', 'added', 'warning', 'user', 'subagent', 'system', 'text'];
/** `ProgramOutput` cuts a longer line short, so such a line only loses its colours. */
const LONGEST_LINE = 4096;
const SGR = /\x1b\[([\d;:]*)m/;

export const hasEscapes = (text: string) => text.includes('\x1b');

export function colouredLines(text: string): Run[][] {
  const output = new ProgramOutput();
  return text.split('\n').map((line) => {
    const drawn = output.line(line);
    if (line.length > LONGEST_LINE) return [{ text: safeText(line) }];
    let style: CSSProperties = {};
    return drawn.split(SGR).flatMap((part, index) => {
      if (index % 2 === 0) return part ? [{ text: part, style }] : [];
      const [code = 0, ...rest] = part.split(/[;:]+/).map(Number);
      const colour = colourOf(code, rest);
      // A wash keeps the text legible in both themes.
      const background = colour && `color-mix(in srgb, ${colour} 25%, transparent)`;
      style = /^(4|10)/.test(part) ? { ...style, background } : { ...style, color: colour };
      return [];
    });
  });
}

function colourOf(code: number, [form, ...values]: number[]): string | undefined {
  const index = code % 10 === 8 ? (values[0] ?? 0) : code % 10;
  if (code % 10 === 9) return undefined;
  if (form === 2) return legible(values.slice(-3));
  if (index < 16) return `var(--${NAMED[index % 8]})`;
  if (index >= 232) return legible(Array(3).fill(8 + (index - 232) * 10));
  return legible(
    [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6).map((level) => level && 55 + level * 40),
  );
}

/** The program chose its colour for a background that it could not know. */
const legible = (rgb: number[]) => `color-mix(in srgb, rgb(${rgb.join(' ')}) 65%, var(--text))`;
