import { type Encoder, framed } from './encoder.ts';

const FRAMED_IMAGE = /\x1b\]1337;File=[^\x07]*\x07\x1b8\x1b\[\d+C/;

/** OSC 1337. The terminal scales the image into its cells, so their size need not be known. */
export const ITERM2: Encoder = {
  encode({ columns, png }) {
    const options = `inline=1;size=${png.length};width=${columns};height=1;preserveAspectRatio=0;doNotMoveCursor=1`;
    return framed(`\x1b]1337;File=${options}:${png.toString('base64')}\x07`, columns);
  },
};

/** Where the first image in encoded rows ends. */
export function afterFirstImage(bytes: string): number | undefined {
  const image = FRAMED_IMAGE.exec(bytes);
  return image ? image.index + image[0].length : undefined;
}
