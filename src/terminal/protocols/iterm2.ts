import { type Encoder, framed } from './encoder.ts';

/** iTerm2's dialog shows it, and without one says "Unnamed file". */
const NAME = Buffer.from('codexy formula or picture.png').toString('base64');

/** OSC 1337. The terminal scales the image into its cells, so their size need not be known. */
export function inlineImage(png: Buffer, columns: number): string {
  const options = `inline=1;size=${png.length};width=${columns};height=1;preserveAspectRatio=0;doNotMoveCursor=1`;
  return `\x1b]1337;File=${options};name=${NAME}:${png.toString('base64')}\x07`;
}

export const ITERM2: Encoder = { encode: ({ columns, png }) => framed(inlineImage(png, columns), columns) };
