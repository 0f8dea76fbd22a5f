import sharp from 'sharp';

export const [RED, GREEN, BLUE, YELLOW] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 0],
];

export const solid = (width, height, [r, g, b]) =>
  sharp({ create: { width, height, channels: 3, background: { r, g, b } } });

/** Red and green above, blue and yellow below, so that any turn or mirror shows. */
export function quadrants(width, height) {
  const pixels = Buffer.alloc(width * height * 3);
  for (let at = 0; at < width * height; at++) {
    const [right, lower] = [at % width >= width / 2, at >= (width * height) / 2];
    pixels.set([RED, GREEN, BLUE, YELLOW][2 * lower + right], at * 3);
  }
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

/** As a phone saves it: the pixels lie on their side, and a tag says so. */
export const sidewaysJpeg = (width, height) =>
  quadrants(width, height).rotate(270).withMetadata({ orientation: 6 }).jpeg({ quality: 95 }).toBuffer();

/** Each channel as off or on, which undoes what a lossy format does to the colours above. */
export const pure = (pixel) => [...pixel].slice(0, 3).map((value) => (value > 127 ? 255 : 0));

/** The stripes among a terminal's bytes, each with its width in cells and the colour of its first pixel. */
export function stripesIn(output) {
  return Promise.all(
    [...output.matchAll(/1337;File=[^:]*width=(\d+)[^:]*:([^\x07]+)\x07\x1b8/g)].map(async ([, columns, png]) => ({
      columns: Number(columns),
      colour: pure((await sharp(Buffer.from(png, 'base64')).raw().toBuffer()).subarray(0, 3)),
    })),
  );
}

/** A red page and then a blue one. Poppler finds the objects without an index. */
export function twoPagePdf() {
  const page = (contents) => `<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents ${contents} 0 R>>`;
  const fill = (colour) => `<</Length 27>>stream\n${colour} rg 0 0 200 200 re f \nendstream`;
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', '<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>', page(5), page(6)];
  const body = [...objects, fill('1 0 0'), fill('0 0 1')].map((text, at) => `${at + 1} 0 obj\n${text}\nendobj\n`);
  return `%PDF-1.4\n${body.join('')}trailer\n<</Root 1 0 R>>\n%%EOF\n`;
}
