import { formatNumber } from '../../../base/text.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import type { Drawings, Picture, PicturePlace } from '../../../terminal/drawing.ts';
import { safeLine, safeText } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { textWidth, truncate } from '../../../terminal/width.ts';
import { formatProgress, sectionTitle, shownState } from '../../../trajectory/format.ts';
import type { Inspection } from '../../../trajectory/inspect.ts';
import { rememberLast } from '../../kit/remember-last.ts';
import { rule, shortLine, spread } from '../../kit/text-rows.ts';
import type { Explorer } from '../explorer.ts';
import type { Inspector } from '../inspector.ts';
import type { Block } from '../pager.ts';
import { holdsCurrentMatch, markSpans } from '../text-search.ts';
import type * as Parts from './part-blocks.ts';
import { nameOf, STATES, stateOf, styleOf } from './styles.ts';

type TextBlock = Block & Partial<Parts.Piece>;

const remember = rememberLast<TextBlock[]>();
const rememberMarked = rememberLast<Block[]>();

/** `parts` is missing until it has loaded. */
export function inspectorRows(
  page: Explorer,
  parts: typeof Parts | undefined,
  width: number,
  height: number,
): string[] {
  const { drawings, isFar } = page.frame;
  const fileLink = isFar ? (path: string) => ({ name: safeLine(path) }) : undefined;
  const { inspector, subject } = page;
  inspector.show(subject);
  const { inspection, wrap, shift, depth, pager } = inspector;
  if (!subject || !inspection) return [];
  const { record, section } = subject;

  const sources = [inspection, page.trajectory.earlierMacros, drawings.progress.get(), parts];
  const blocks = remember([...sources, width, height, wrap, shift, depth], () => {
    const hasProse = inspection.parts.some(({ form }) => form === 'markdown');
    const macros = hasProse ? parts?.macrosOfRecord(record, page.trajectory) : undefined;
    const folder = page.trajectory.thread.cwd;
    const laidOut = inspection.parts.map((part) =>
      parts?.partBlocks(part, { width, drawings, folder, fileLink, macros, wrap, shift, depth }),
    );
    inspector.levels = Math.max(0, ...laidOut.map((part) => part?.levels ?? 0));
    const partBlocks = inspection.parts.flatMap(({ title }, part): Block[] => [
      { part, rows: () => titleRows(shortLine(title), page.state.get().inspecting && pager.part === part, width) },
      ...(laidOut[part]?.pieces ?? []).map((piece) =>
        Object.assign(
          lazyBlock(() => piece.draw(String), part),
          piece,
        ),
      ),
    ]);
    const place = { maxColumns: width, maxRows: height - 4 };
    const pictures = inspector.pictures.map((source) => pictureBlock({ source }, place, drawings));
    return [lazyBlock(() => factRows(inspection.facts, width)), ...pictures, ...partBlocks];
  });
  const room = Math.max(1, height - 1);
  const { marked, tally } = inspector.search.query ? searched(inspector, blocks, room) : { marked: blocks, tally: '' };
  // A match lay off to the side.
  if (inspector.shift !== shift) return inspectorRows(page, parts, width, height);
  const shown = pager.view(marked, room);
  const title = record
    ? `${styleOf(record)(nameOf(record))} ${stateOf(record)}`
    : `${paint.bold(sectionTitle(section))} ${STATES[shownState(section)]}`;
  const notes = [
    tally,
    record && inspector.raw && 'raw',
    !wrap && 'no wrap',
    shown.progress < 1 && (shown.progress < 0.01 ? 'more ↓' : `${formatProgress(shown.progress)} ↓`),
  ];
  return [spread(title, paint.dim(notes.filter(Boolean).join(' · ')), width), ...shown.rows];
}

/** Highlights the matches and counts them, and scrolls to the current one when it has changed. */
function searched(inspector: Inspector, blocks: readonly TextBlock[], height: number) {
  const { matches, nth, hasMoved } = inspector.search.find(blocks);
  const marked = rememberMarked([matches, nth], () =>
    blocks.map((block, index) => {
      const [spans, draw] = [matches.spans.get(index), block.draw];
      return spans && draw
        ? lazyBlock(() => draw((styled, skipped) => markSpans(styled, spans, nth, skipped)), block.part)
        : block;
    }),
  );
  const at = matches.blocks[nth];
  if (at === undefined) return { marked, tally: 'no match' };
  if (hasMoved) {
    inspector.pager.view(marked, height);
    inspector.pager.reveal(at, Math.max(0, marked[at]?.rows().findIndex(holdsCurrentMatch) ?? 0));
    const { room, text } = blocks[at] ?? {};
    const span = matches.spans.get(at)?.find((each) => each.nth === nth);
    if (room && text && span) {
      const columnOf = (offset: number) => textWidth(text().slice(0, offset));
      const [start, end] = [columnOf(span.start), columnOf(span.end)];
      if (start < inspector.shift || end >= inspector.shift + room)
        inspector.shift = end < room ? 0 : Math.max(0, start - Math.floor(room / 4));
    }
  }
  return { marked, tally: `${formatNumber(nth + 1)} of ${formatNumber(matches.blocks.length)}` };
}

function lazyBlock(draw: () => string[], part?: number): Block {
  let rows: string[] | undefined;
  return { part, rows: () => (rows ??= draw()) };
}

/** It is asked for anew in each frame, since marker codes are reused. */
function pictureBlock(picture: Picture, place: PicturePlace, drawings: Drawings): Block {
  return {
    rows() {
      const shown = drawings.picture?.(picture, place) ?? 'pending';
      if (shown === 'pending') return [];
      if (shown.drawing) return ['', ...shown.drawing.rows];
      return shown.reason ? wrapRow(paint.yellow(`[image] ${shortLine(shown.reason)}`), place.maxColumns) : [];
    },
  };
}

function titleRows(text: string, isChosen: boolean, width: number): string[] {
  const title = ` ${truncate(text, width - 4)} `;
  return ['', rule(1) + (isChosen ? paint.cyan.inverse : paint.bold)(title) + rule(width - textWidth(title) - 1)];
}

/** Facts share a row where they fit, so that the content starts in view. Tokens start a row of their own. */
function factRows(facts: Inspection['facts'], width: number): string[] {
  const rows: string[] = [];
  for (const { label, value } of facts) {
    const fact = `${paint.dim(shortLine(label))} ${shortLine(value)}`;
    const last = rows.at(-1);
    if (last && !/tokens$/i.test(label) && textWidth(last + fact) + 2 <= width)
      rows[rows.length - 1] = `${last}  ${fact}`;
    else rows.push(...wrapRow(`${paint.dim(shortLine(label))} ${safeText(value.slice(0, 2000))}`, width));
  }
  return rows;
}
