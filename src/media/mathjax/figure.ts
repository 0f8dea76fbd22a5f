// The guard between MathJax and the rasteriser. The SVG is written anew from listed shapes and plain values,
// so it holds no link, style, image or font name, whatever the formula asked for.
import type { LiteElement, LiteNode } from '@mathjax/src/js/adaptors/lite/Element.js';
import type { Box } from '../fit.ts';

export interface Figure {
  readonly box: Box;
  /** SVG elements in thousandths of an em, with the origin at the left end of the baseline. */
  readonly shapes: string;
  /** It has colours of its own, besides `currentColor`. */
  readonly coloured: boolean;
  /** The characters that are left to the system's fonts. */
  readonly text: string;
}

const ELEMENTS = new Set('g svg path rect line polygon ellipse text'.split(' '));
const ATTRIBUTES = new Set(
  `d transform viewBox preserveAspectRatio x y x1 y1 x2 y2 cx cy rx ry width height points fill stroke
  stroke-width stroke-dasharray stroke-linecap stroke-linejoin font-size font-weight`.split(/\s+/),
);
const PLAIN = /^[\w .,()+-]*$/;
const PAINT = /^(?:[a-z]+|#[\da-f]{3,8}|rgba?\([\d .,%]+\))$/i;
/** MathJax leaves these to a style sheet. */
const RULE = { 'stroke-width': '50', fill: 'none' };
const DASHES: Record<string, string> = { 'mjx-dashed': '140', 'mjx-dotted': '50,100' };

export function figureOf(svg: LiteElement): Figure {
  const found = { coloured: false, text: '' };

  const write = (node: LiteNode, onPaper: boolean): string => {
    if ('value' in node) {
      found.text += node.value;
      return Array.from(node.value, (character) => `&#${character.codePointAt(0)};`).join('');
    }
    const given = node.attributes;
    if (given['data-mml-node'] === 'merror') throw new Error(given['data-mjx-message'] ?? 'The formula is malformed');
    if (!ELEMENTS.has(node.kind)) throw new Error('A formula may not hold a link or a picture');
    // A background was chosen for black ink, which the terminal's may not be. That of a space is a \rule, and is ink.
    const hasBackground =
      given['data-mml-node'] !== 'mspace' &&
      node.children.some((child) => 'attributes' in child && child.attributes['data-bgcolor']);
    const wanted: Record<string, unknown> = {
      ...(hasBackground && !onPaper && { fill: 'black', stroke: 'black' }),
      ...((given['data-line'] || given['data-frame']) && { ...RULE, 'stroke-dasharray': DASHES[given.class] }),
      ...given,
    };
    let attributes = node.kind === 'text' ? ' font-family="serif"' : '';
    if (given['data-table']) attributes += ' overflow="visible"';
    for (const [name, raw] of Object.entries(wanted)) {
      if (!ATTRIBUTES.has(name) || raw === undefined) continue;
      const isPaint = name === 'fill' || name === 'stroke';
      // Elsewhere, black means ordinary ink.
      const isInk = isPaint && raw === 'black' && !onPaper && !hasBackground;
      const value = isInk ? 'currentColor' : String(raw);
      if (!(isPaint ? PAINT : PLAIN).test(value)) continue;
      if (isPaint && value !== 'currentColor' && value !== 'none') found.coloured = true;
      attributes += ` ${name}="${value}"`;
    }
    const children = node.children.map((child) => write(child, onPaper || hasBackground));
    return `<${node.kind}${attributes}>${children.join('')}</${node.kind}>`;
  };

  const shapes = svg.children.map((child) => write(child, false)).join('');
  const [, top = 0, width = 0, tall = 0] = String(svg.attributes.viewBox).split(' ').map(Number);
  if (!Number.isFinite(top + width + tall) || !svg.attributes.viewBox) throw new Error('The formula has no fixed size');
  // MathJax gives an empty formula a box of a sixtieth of an em.
  const box = { width: width > 20 ? width / 1000 : 0, height: -top / 1000, depth: (tall + top) / 1000 };
  return { box, shapes, ...found };
}
