// The panes of the review page, as rows.
import { count } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint, unstyled } from '../../terminal/style.ts';
import { textWidth } from '../../terminal/width.ts';
import { addedLabel, removedLabel, STATUS_LETTERS } from '../kit/change-labels.ts';
import { centredOn } from '../kit/scroll.ts';
import { DOT, hang, pageTitle, proseRows, shortLine, spread } from '../kit/text-rows.ts';
import { type Changes, isComment, type Note, placeOf } from './notes.ts';
import type { Review } from './review.ts';

type File = Changes['files'][number];

const SIDE_BY_SIDE = 110;
const BOXES = { open: '[ ]', ticked: paint.green('[x]'), sent: paint.dim('[sent]') };

function totalLabel(files: readonly File[]): string {
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const [added, removed] = [sum('added'), sum('removed')];
  return [added && addedLabel(added), removed && removedLabel(removed)].filter(Boolean).join(' ');
}

function scopeOf({ comparison, turns }: Changes): string {
  const of = comparison?.of ?? 'task';
  if (typeof of === 'string') return of === 'task' ? 'Whole task' : 'Uncommitted changes';
  if ('branch' in of) return `Whole task, against ${safeLine(of.branch)}`;
  return `Turn ${of.turn}: ${shortLine(turns.find(({ turn }) => turn === of.turn)?.prompt ?? '')}`;
}

export function headerRows({ changes, seen, notes }: Review, width: number): string[] {
  const size = `${count(changes.files.length, 'file')} ${totalLabel(changes.files)}`.trim();
  const tally = [
    seen.size > 0 && `${seen.size} seen`,
    notes.comments.length > 0 && count(notes.comments.length, 'comment'),
    notes.findings.length > 0 && count(notes.findings.length, 'finding'),
  ];
  return [
    spread(`${pageTitle('Review')}  ${shortLine(changes.title)}`, size, width - 1),
    spread(` ${paint.dim(scopeOf(changes))}`, tally.filter(Boolean).join(DOT), width - 1),
  ];
}

/** A path gives up its start, since its end tells more. */
function pathIn(path: string, width: number): string {
  const characters = [...safeLine(path)];
  if (textWidth(characters.join('')) <= width) return characters.join('');
  while (characters.length > 0 && textWidth(characters.join('')) >= width) characters.shift();
  return `…${characters.join('')}`;
}

export function fileRows({ changes: { files }, fileIndex, seen, notes }: Review, width: number, height: number) {
  const top = centredOn(fileIndex, height, files.length);
  return files.slice(top, top + height).map((file, at) => {
    const noted = notes.all.filter(({ path }) => path === file.path).length;
    const right = `${noted ? paint.magenta(`●${noted} `) : ''}${totalLabel([file])}`;
    const path = pathIn(file.path, width - 7 - textWidth(right));
    const left = seen.has(file.path)
      ? `${paint.green('✓')} ${paint.dim(path)}`
      : `${STATUS_LETTERS[file.status]} ${path}`;
    const line = spread(left, right, width - 3);
    return top + at === fileIndex ? paint.cyan.inverse(`› ${unstyled(line)} `) : `  ${line}`;
  });
}

function noteRows({ notes }: Review, note: Note, width: number): string[] {
  const rows = isComment(note)
    ? proseRows(note.text, width - 2)
    : [
        `${BOXES[notes.marks[note.id] ?? 'open']} ${paint.bold(shortLine(note.title))}`,
        ...proseRows(note.body, width - 2),
      ];
  return rows.map((row) => `${paint.magenta('┃')} ${row}`);
}

/** The rows from the entry `top`, which moves no further than it takes to show all of the entry `cursor`. */
function scrolled(cursor: number, top: number, length: number, height: number, rowsOf: (at: number) => string[]) {
  let first = cursor;
  let used = rowsOf(cursor).length + Math.min(2, length - 1 - cursor);
  while (first > Math.max(0, Math.min(top, cursor - 3)) && used + rowsOf(first - 1).length <= height)
    used += rowsOf(--first).length;
  const rows: string[] = [];
  for (let at = first; at < length && rows.length < height; at++) rows.push(...rowsOf(at));
  return { first, rows };
}

export function listRows(review: Review, width: number, height: number): string[] {
  const { noteIndex = 0 } = review;
  const { all } = review.notes;
  if (all.length === 0) return ['', paint.dim('  There are no comments, and no findings of /review.')];
  return scrolled(noteIndex, 0, all.length, height, (at) => {
    const note = all[at];
    if (!note) return [];
    const place = safeLine(placeOf(note));
    const head = at === noteIndex ? paint.cyan.inverse(`› ${place} `) : `  ${paint.cyan(place)}`;
    return [head, ...hang('  ', noteRows(review, note, width - 3)), ''];
  }).rows;
}

export function diffPaneRows(review: Review, width: number, height: number): string[] {
  const { view, changes } = review;
  const file = changes.files.find(({ path }) => path === view?.path);
  if (!view || !file) return [];
  const hasTwoSides = file.status === 'modified' || file.status === 'renamed';
  view.layOut(width - 1, width >= SIDE_BY_SIDE && hasTwoSides && !review.prefersUnified);
  review.height = Math.max(1, height - 3);
  const { entries, cursor, diff } = view;
  const name = `${file.from ? `${safeLine(file.from)} → ` : ''}${safeLine(file.path)}`;
  const hunk = diff.hunks.length > 0 ? `hunk ${(entries[cursor]?.hunk ?? 0) + 1}/${diff.hunks.length} · ` : '';
  const place = `${hunk}file ${changes.files.indexOf(file) + 1}/${changes.files.length}`;
  const title = spread(paint.bold(name) + (diff.note && DOT + paint.dim(diff.note)), paint.dim(place), width);
  const notes = review.notes.all
    .filter(({ path, id }) => path === view.path && id !== review.entry?.comment?.id)
    .map((note) => ({ note, at: view.entryOf(note) }));
  const notesAt = (entry: number) =>
    notes.flatMap(({ note, at }) => (at === entry ? hang('  ', noteRows(review, note, width - 2)) : []));
  if (entries.length === 0) return [title, ...notesAt(-1), '', paint.dim('There are no lines to show.')];
  const [from, to] = view.selection;
  const { first, rows } = scrolled(cursor, view.top, entries.length, height - 1, (at) => {
    const mark = at >= from && at <= to ? paint.cyan.inverse(at === cursor ? '›' : ' ') : ' ';
    const isNewHunk = at > 0 && entries[at - 1]?.hunk !== entries[at]?.hunk;
    return [
      ...(at === 0 ? notesAt(-1) : []),
      ...(isNewHunk ? [paint.dim(` ${'┄'.repeat(width - 1)}`)] : []),
      ...view.rowsOf(at).map((row) => mark + row),
      ...notesAt(at),
    ];
  });
  view.top = first;
  return [title, ...rows];
}
