// Mermaid and Graphviz. Neither is given a way to read a file or to reach the network.
import type { Viz } from '@viz-js/viz';
import mermaid from 'mermaid';
import type { Diagram } from '../../terminal/drawing.ts';
import { safeText } from '../../terminal/safe-text.ts';
import { within } from '../worker-jobs.ts';
import { type Figure, FONTS, figureOf, TEXT_SIZE } from './figure.ts';
import { CAPS } from './jobs.ts';

const LOOP_MS = 2 * CAPS.wallMs;

mermaid.initialize({
  securityLevel: 'strict',
  // The rasteriser does not know CSS variables.
  output: { cssVariables: false },
  theme: 'redux-color',
  themeVariables: {
    // Shadows read as smudges on a terminal's background.
    dropShadow: 'none',
    // The theme's own are too faint to see, or too strong to read on.
    xyChart: { plotColorPalette: '#5b9bf0, #e8710a, #12a594, #c05bd6, #d9a400, #e5484d' },
    critBkgColor: '#ffb3b3',
    activeTaskBkgColor: '#c5dcff',
    commitLabelFontSize: '12px',
  },
  // The defaults are for a wide page, where rows cost nothing.
  gantt: { useWidth: 760, fontSize: 13, sectionFontSize: 13, barHeight: 24 },
  sequence: { height: 40, width: 110, diagramMarginX: 10 },
  xyChart: { width: 640, height: 340 },
  fontFamily: FONTS,
  maxTextSize: 1 << 17,
  // A diagram's own directives cannot change these.
  secure: ['theme', 'themeVariables', 'themeCSS', 'darkMode', 'fontFamily', 'fontSize'],
});

let graphviz: Promise<Viz> | undefined;

/** Mermaid tightens a layout to keep within `availableWidth`. */
export async function layOut({ language, source }: Diagram, availableWidth?: number): Promise<Figure> {
  if (source.trim() === '') throw new Error('The diagram is empty.');
  if (language === 'dot') return figureOf(await dotSvg(source));
  await mermaid.prepare(source);
  return figureOf(within(LOOP_MS, () => mermaid.renderSync(source, { availableWidth, placeholders: true })).svg);
}

/** Rows of safe text, which may still be wider than `maxWidth`. */
export async function mermaidText(source: string, maxWidth: number): Promise<string[]> {
  if (source.trim() === '') throw new Error('The diagram is empty.');
  const options = { format: 'ascii', ascii: { charset: 'unicode', maxWidth }, placeholders: true } as const;
  await mermaid.prepare(source, options);
  const { text } = within(LOOP_MS, () => mermaid.renderSync(source, options));
  return safeText(text).replaceAll('\t', ' ').trimEnd().split('\n');
}

async function dotSvg(source: string): Promise<string> {
  graphviz ??= import('@viz-js/viz').then(({ instance }) => instance());
  const viz = await graphviz;
  const text = { fontname: 'Helvetica', fontsize: TEXT_SIZE };
  const { output, errors } = within(LOOP_MS, () => {
    try {
      return viz.render(source, {
        format: 'svg',
        graphAttributes: { ...text, bgcolor: 'transparent' },
        nodeAttributes: text,
        edgeAttributes: text,
      });
    } catch (error) {
      // After a trap, its memory cannot be trusted with the next diagram.
      graphviz = undefined;
      throw error;
    }
  });
  if (output === undefined)
    throw new Error(errors.find(({ level }) => level === 'error')?.message ?? 'There is no graph.');
  return output.replace(/font-family="Helvetica[^"]*"/g, `font-family="${FONTS}"`);
}
