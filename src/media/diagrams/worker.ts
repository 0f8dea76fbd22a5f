// The entry of the diagram process, which scripts/build.ts bundles as dist/diagrams/worker.js.
import { codeOf, messageOf } from '../../base/errors.ts';
import type { Diagram } from '../../terminal/drawing.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { textWidth } from '../../terminal/width.ts';
import { characterWithoutFont } from '../mathjax/rasterise.ts';
import { answerJobs } from '../worker-jobs.ts';
import { themed } from './figure.ts';
import type { SvgAnswer, SvgJob, TerminalAnswer, TerminalJob } from './jobs.ts';
import { layOut, mermaidText } from './libraries.ts';
import { comfortableWidth, rasterise } from './rasterise.ts';
import { turned } from './turned.ts';

const MAX_TEXT_ROWS = 1000;
const REASONS = new Map([
  ['UNSUPPORTED_DIAGRAM', 'Mermaid does not know this kind of diagram.'],
  ['UNSUPPORTED_FORMAT', 'This kind of diagram has no text form.'],
]);

async function asSvg({ diagram, theme }: SvgJob): Promise<SvgAnswer> {
  const figure = await layOut(diagram);
  return { ...figure, svg: themed(figure, theme) };
}

/** Rows cost little in a terminal, so a graph that is too wide is tried in the other direction. */
async function narrowest<Made extends { width: number }>(
  diagram: Diagram,
  room: number,
  make: (diagram: Diagram) => Promise<Made>,
): Promise<Made> {
  const first = await make(diagram);
  const other = first.width > room && turned(diagram);
  const second = other && (await make(other).catch(() => undefined));
  return second && second.width < first.width ? second : first;
}

async function asText({ diagram, maxColumns }: TerminalJob): Promise<string[]> {
  const { rows, width } = await narrowest(diagram, maxColumns, async ({ source }) => {
    const rows = await mermaidText(source, maxColumns);
    return { rows, width: rows.reduce((widest, row) => Math.max(widest, textWidth(row)), 0) };
  });
  if (width === 0) throw new Error('The diagram is empty.');
  if (rows.length > MAX_TEXT_ROWS) throw new Error('The diagram is too large to draw.');
  if (width > maxColumns) throw new Error(`The diagram is wider than ${maxColumns} columns.`);
  return rows;
}

async function forTerminal(job: TerminalJob): Promise<TerminalAnswer> {
  const { diagram, maxColumns, canvas } = job;
  if (!canvas) return { text: await asText(job) };
  const room = comfortableWidth(maxColumns, canvas.cell);
  const figure = await narrowest(diagram, room, (version) => layOut(version, room));
  try {
    // An emoji comes out in one colour, which is no reason to give up the picture.
    const missing = await characterWithoutFont(diagram.source.replace(/[ -~\p{Emoji_Presentation}]/gu, ''));
    if (missing) throw new Error(`No installed font can draw ${missing}.`);
    return { image: await rasterise(figure, maxColumns, canvas) };
  } catch (error) {
    const text = diagram.language === 'mermaid' ? await asText(job).catch(() => undefined) : undefined;
    return { text, reason: reasonOf(error) };
  }
}

/** The libraries go on to quote the source, which is shown anyway. */
function reasonOf(error: unknown): string {
  const line = safeLine(messageOf(error).split('\n')[0]?.slice(0, 200) ?? '');
  return REASONS.get(codeOf(error) ?? '') ?? `${line.charAt(0).toUpperCase()}${line.slice(1).replace(/\.$/, '')}.`;
}

answerJobs((job: TerminalJob | SvgJob) =>
  ('theme' in job ? asSvg(job) : forTerminal(job)).catch((error) => ({ reason: reasonOf(error) })),
);
