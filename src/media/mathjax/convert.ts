import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { MathJaxMhchemFontExtension } from '@mathjax/mathjax-mhchem-font-extension/js/svg.js';
import { MathJaxNewcmFont } from '@mathjax/mathjax-newcm-font/js/svg.js';
import type { LiteElement } from '@mathjax/src/js/adaptors/lite/Element.js';
import { liteAdaptor } from '@mathjax/src/js/adaptors/liteAdaptor.js';
import type { MmlNode } from '@mathjax/src/js/core/MmlTree/MmlNode.js';
import { RegisterHTMLHandler } from '@mathjax/src/js/handlers/html.js';
import { TeX } from '@mathjax/src/js/input/tex.js';
import { mathjax } from '@mathjax/src/js/mathjax.js';
import { SVG } from '@mathjax/src/js/output/svg.js';
import { diagramsAsGrids } from '../../math/diagram-grid.ts';
import { rewrite } from '../../math/rewrite.ts';
import type { Formula } from '../../terminal/drawing.ts';
import { type Figure, figureOf } from './figure.ts';
import { MACROS, PACKAGES } from './packages.ts';

/** With these, a system font's characters are 0.88 em, at which CJK stays inside the box that MathJax assumes. */
const METRICS = { em: 16, ex: 8 };
/** No system font is measured. A gap after a narrow character is better than a wide one under its neighbour. */
const CHARACTER_WIDTHS = { cjkCharWidth: 0.9, unknownCharWidth: 0.9 };
const UNBROKEN_EMS = 100_000;
const USES_HASH = /\\(?:g?def|(?:re)?new[a-z]+|providecommand|[a-z]*color(?:box)?|bbox|ce)(?![a-zA-Z])/;

// MathJax asks only for the parts of its font, which the build puts beside the worker.
const load = createRequire(import.meta.url);
mathjax.asyncLoad = (name) => load(`./font-${basename(name, '.js')}.cjs`)(MathJaxNewcmFont);
mathjax.asyncIsSynchronous = true;
RegisterHTMLHandler(liteAdaptor(CHARACTER_WIDTHS));
MathJaxNewcmFont.addExtension(MathJaxMhchemFontExtension);

const output = new SVG({
  fontData: MathJaxNewcmFont,
  fontCache: 'none',
  displayAlign: 'left',
  displayOverflow: 'linebreak',
  linebreaks: { inline: false },
});

/** Throws what MathJax objects to. `wrapAt` is the width in ems at which to break lines. */
export function convert({ tex, display }: Formula, wrapAt?: number): Figure {
  // Only a display is broken into lines.
  const source = `${wrapAt && !display ? '\\textstyle ' : ''}${prepare(diagramsAsGrids(tex))}`;
  const containerWidth = ((wrapAt ?? UNBROKEN_EMS) * METRICS.ex) / output.font.params.x_height;
  const options = { ...METRICS, containerWidth, display: display || wrapAt !== undefined };
  try {
    return typeset(source, PACKAGES, options);
  } catch (error) {
    // The physics package gives \div, \Re and others a new meaning, so it is only for formulas that need it.
    if (!String(error).includes('Undefined control sequence')) throw error;
    return typeset(source, [...PACKAGES, 'physics'], options);
  }
}

/** Definitions live in the parser, so each formula gets a new one. */
function typeset(source: string, packages: string[], options: object): Figure {
  const input = new TeX({
    packages,
    macros: MACROS,
    maxBuffer: 64 << 10,
    textmacros: { packages: ['text-base', 'textcomp'] },
    formatError: (_: unknown, { message }: { message: string }) => {
      throw new Error(message);
    },
  });
  input.postFilters.add(() => void input.parseOptions.root.walkTree(easeFixedSize));
  const container = mathjax.document('', { InputJax: input, OutputJax: output }).convert(source, options);
  return figureOf((container as LiteElement).children[0] as LiteElement);
}

/** The font's brackets are a hair short of the sizes that \big and its kin ask for, so they would be a size too large. */
function easeFixedSize(node: MmlNode): void {
  const size = node.kind === 'mo' && node.attributes.getExplicit('minsize');
  if (typeof size !== 'string' || !size.endsWith('em')) return;
  for (const name of ['minsize', 'maxsize']) node.attributes.set(name, `${Number.parseFloat(size) * 0.99}em`);
}

function prepare(tex: string): string {
  const hashes = USES_HASH.test(tex);
  const dollarsPair = tex.split(/(?<!\\)\$/).length % 2 === 1;
  const understood = (token: string, { nested, text }: { nested: boolean; text: boolean }) => {
    if (token === '#') return hashes;
    if (token === '$') return nested && dollarsPair;
    return text && (token > '~' || '<>|'.includes(token));
  };
  // A real tag makes the image as wide as a page.
  return rewrite(tex, understood)
    .replace(/\\tag ?\*/g, '\\qquad\\text')
    .replace(/\\tag(?![a-zA-Z])/g, '\\qquad\\eqref');
}
