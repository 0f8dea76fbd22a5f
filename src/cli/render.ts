import { createReadStream } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { CodexyError, codeOf, messageOf } from '../base/errors.ts';
import { decodeText, readUpTo } from '../base/files.ts';
import { userHome } from '../base/paths.ts';
import { loadSettings } from '../base/settings.ts';
import { findDiagrams, findFormulas, findPictures, nestsTooDeep } from '../markdown/find.ts';
import { fileLinks } from '../markdown/layout/links.ts';
import { MarkdownStream } from '../markdown/stream.ts';
import { Diagrams } from '../media/diagrams/diagrams.ts';
import { Media } from '../media/media.ts';
import { Pictures } from '../media/pictures/pictures.ts';
import { richMediaOff } from '../terminal/display.ts';
import type { Drawings } from '../terminal/drawing.ts';
import { Flush } from '../terminal/flush.ts';
import { probeStdout } from '../terminal/probe.ts';
import { joinLines } from '../terminal/row-marks.ts';
import { writeOut } from './stdout.ts';

const MAX_BYTES = 16 << 20;
const DEFAULT_WIDTH = 80;
/** Formulas that `--json` has in flight at once. */
const WINDOW = 2048;
const MAY_HAVE_IMAGES = /[$]|\\[([]|\\begin|!\[|<img|(?:```|~~~)[ {]*(?:math|mermaid|dot|graphviz)/i;
const MEDIA_OFF = 'CODEXY_RICH_MEDIA is 0.';

interface Job {
  readonly text: string;
  readonly width: number;
  readonly folder: string;
  readonly media: Media | undefined;
  readonly pictures: Pictures;
  readonly diagrams: Diagrams;
}

/** Shows a Markdown file, or standard input, as the chat would show it. */
export async function render(file: string | undefined, options: { width?: number; json?: boolean }): Promise<void> {
  const text = await readDocument(file === '-' ? undefined : file);
  if (nestsTooDeep(text)) {
    throw new CodexyError('too_deep', 'The document is nested more than 64 deep.', 'Flatten its lists and quotes.');
  }
  const width = options.width ?? (process.stdout.columns || DEFAULT_WIDTH);
  const wantsImages = !options.json && process.stdout.isTTY && MAY_HAVE_IMAGES.test(text);
  const display = await probeStdout(process.env, wantsImages);
  if (display.wasRefused) process.stderr.write(`codexy: ${display.reason}.\n`);
  const flush = new Flush(display.styling);
  await flush.use(display);
  const typesets = options.json ? !richMediaOff(process.env) : display.protocol !== undefined;
  const media = typesets ? new Media({ cell: display.cell, markers: flush.markers, env: process.env }) : undefined;
  const canvas = typesets ? { cell: display.cell, background: display.background, markers: flush.markers } : undefined;
  const pictures = new Pictures({ canvas, env: process.env });
  const diagrams = new Diagrams({ canvas, env: process.env });
  const job = { text, width, folder: resolve(dirname(file ?? '.')), media, pictures, diagrams };
  try {
    await (options.json
      ? writeReport(job)
      : writeRows(job, flush, Boolean(process.stdout.isTTY) && width === process.stdout.columns));
  } finally {
    pictures.close();
    await Promise.all([media?.close(), diagrams.close()]);
  }
}

async function writeRows(
  { text, width, folder, media, pictures, diagrams }: Job,
  flush: Flush,
  fillsWindow: boolean,
): Promise<void> {
  const drawings: Drawings = {
    formula: (formula, maxColumns) => media?.formula(formula, maxColumns) ?? 'text',
    picture: (picture, place) => pictures.picture(picture, place),
    diagram: (diagram, maxColumns) => diagrams.diagram(diagram, maxColumns),
  };
  const { editor } = await loadSettings(process.env);
  const fileLink = fileLinks({ folder, editor, home: userHome(process.env) });
  const stream = new MarkdownStream({ width, drawings, folder, fileLink, since: 0 });
  stream.push(text);
  stream.end();
  while (!stream.done) {
    const rows = stream.settle();
    const bytes = (fillsWindow ? joinLines(rows) : rows).map((row) => `${flush.encode(row)}\n`).join('');
    flush.markers.flushed();
    if (rows.length > 0) await writeOut(bytes);
    else if (stream.waiting) await progress([media, pictures.progress, diagrams.progress]);
  }
}

function progress(sources: (Pick<Media, 'subscribe'> | undefined)[]): Promise<void> {
  return new Promise((done) => {
    const subscriptions = sources.map((source) =>
      source?.subscribe(() => {
        for (const unsubscribe of subscriptions) unsubscribe?.();
        done();
      }),
    );
  });
}

async function writeReport({ text, width, folder, media, pictures, diagrams }: Job): Promise<void> {
  const found = findFormulas(text);
  const formulas = [];
  for (let from = 0; from < found.length; from += WINDOW) {
    const outcomes = found.slice(from, from + WINDOW).map(async ({ tex, written, display }) => {
      const outcome = await media?.outcome({ tex, display }, width);
      return { tex: written ?? tex, display, ...(outcome ?? { engine: 'text', reason: MEDIA_OFF }) };
    });
    formulas.push(...(await Promise.all(outcomes)));
  }
  const images = [];
  for (const picture of findPictures(text)) {
    const { shown, reason } = await pictures.outcome(picture, { maxColumns: width, folder });
    images.push({ source: picture.source, shown, reason: reason ?? (shown ? null : MEDIA_OFF) });
  }
  const drawn = [];
  for (const found of findDiagrams(text, width)) {
    const { shown, reason } =
      'reason' in found ? { shown: 'source', reason: found.reason } : await diagrams.outcome(found, found.maxColumns);
    drawn.push({ language: found.language, shown, reason: reason ?? (shown === 'image' ? null : MEDIA_OFF) });
  }
  await writeOut(`${JSON.stringify({ formulas, images, diagrams: drawn })}\n`);
}

async function readDocument(file: string | undefined): Promise<string> {
  const stream = file === undefined ? process.stdin : createReadStream(file, { highWaterMark: 1 << 20 });
  const bytes = await readUpTo(MAX_BYTES, stream).catch((error) => {
    const name = file ?? 'standard input';
    const why = { ENOENT: 'there is no such file', EISDIR: 'it is a folder', EACCES: 'permission is denied' }[
      codeOf(error) ?? ''
    ];
    const problem = `Cannot read ${name}: ${why ?? messageOf(error)}.`;
    throw new CodexyError('unreadable', problem, 'Name a Markdown file, or pipe one in.', { cause: error });
  });
  if (!bytes) throw new CodexyError('too_large', 'The document is over 16 MiB.', 'Render it in parts.');
  return decodeText(bytes, file ?? 'Standard input').replace(/\r\n?/g, '\n');
}
