// A diagram as its library drew it, for white paper, and the one way in which it is given a theme.
import type { Theme } from './jobs.ts';

/** The size of a figure's ordinary text, in its own units. */
export const TEXT_SIZE = 14;
/** Both libraries measure text as these faces set it. */
export const FONTS = 'Arimo, Arial, Liberation Sans, Helvetica, sans-serif';
const LUMA = [0.299, 0.587, 0.114];

export interface Figure {
  /** An `svg` element that fills whatever holds it. */
  readonly svg: string;
  readonly width: number;
  readonly height: number;
}

export function figureOf(document: string): Figure {
  const svg = document
    .slice(document.indexOf('<svg'))
    .replace(/^<svg[^>]*>/, (root) => root.replace(/\s(?:width|height|style)="[^"]*"/g, ''))
    // Neither the rasteriser nor a browser's image would follow these. Without them, nothing else can.
    .replace(/<[a-zA-Z][^>]*>/g, (tag) => tag.replace(/\s(?:xlink:)?href="(?!#)[^"]*"/g, ''));
  const [, , width = 0, height = 0] = /viewBox="([^"]*)"/.exec(svg)?.[1]?.split(/[ ,]+/).map(Number) ?? [];
  if (!(width > 0 && height > 0)) throw new Error('The diagram is empty.');
  return { svg, width, height };
}

/**
 * Authors choose colours for white paper, and a library's dark theme would put pale text on their pale fills.
 * So every colour keeps its hue, and its brightness is moved: black becomes the foreground, and white the background.
 */
export function themed({ svg, width, height }: Figure, { foreground, background }: Theme, scale = 1): string {
  const matrix = foreground.flatMap((ink, channel) => {
    const span = ((background[channel] ?? 0) - ink) / 255;
    return [...LUMA.map((weight, from) => Number(from === channel) + weight * (span - 1)), 0, ink / 255];
  });
  const size = `width="${Math.max(1, Math.round(width * scale))}" height="${Math.max(1, Math.round(height * scale))}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}">
<filter id="codexy-theme" filterUnits="userSpaceOnUse" x="0" y="0" width="${width}" height="${height}" color-interpolation-filters="sRGB">
<feColorMatrix values="${matrix.map((value) => value.toFixed(4)).join(' ')} 0 0 0 1 0"/>
</filter>
<g filter="url(#codexy-theme)">${svg}</g>
</svg>`;
}
