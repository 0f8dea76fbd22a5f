import { count } from '../../../base/text.ts';
import { type DiffLine, diffLines, diffRows, sizeOf } from '../../../markdown/diff.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { type FileChange, type ItemOf, isUnannounced } from '../../../thread/model.ts';
import { sizeLabel } from '../../kit/change-labels.ts';
import { hang } from '../../kit/text-rows.ts';
import { detailRows, endingOf, MARKS } from './call-rows.ts';
import { failureRows, foldRow } from './output-rows.ts';
import { pathLink, type View } from './view.ts';

const VERBS = {
  done: { add: 'Added', delete: 'Deleted', update: 'Edited' },
  proposed: { add: 'Add', delete: 'Delete', update: 'Edit' },
};

/** The lines that a patch's files share, each one's least, a new file's and a failure's; how many files get any, or a name. */
const BUDGET = { lines: 5, leastLines: 3, newLines: 2, whyLines: 3, filesWithLines: 4, namedFiles: 5 };
const FULL_LINES = 120;

interface FileStyle {
  readonly mark: string;
  readonly tense: keyof typeof VERBS;
  /** The most lines of the diff to show. */
  readonly maxLines: number;
  readonly ending?: string;
  /** The tool call's number. */
  readonly call?: number;
}

/** One file under a title of its own, with the lines around each change. */
export function fileRows(change: FileChange, view: View, { mark, tense, maxLines, ending, call }: FileStyle): string[] {
  const width = view.width - 2;
  const lines = maxLines > 0 ? diffLines(change) : [];
  const title = [paint.bold(VERBS[tense][change.kind]), nameOf(change, view), ending].filter(Boolean).join(' ');
  const rows = diffRows(lines.slice(0, maxLines), { width, path: change.movedTo ?? change.path }).flat();
  const more = lines.length > maxLines ? [foldRow(count(lines.length - maxLines, 'more line'), width, call)] : [];
  return hang(`${mark} `, [...wrapRow(title, width), ...rows, ...more]);
}

/** In the full transcript. `isKnown` says that an approval has shown its lines. */
export function fullFileRows(item: ItemOf<'patch'>, change: FileChange, view: View, call?: number, isKnown = false) {
  const isDone = item.state === 'completed';
  const maxLines = isDone && !isKnown ? FULL_LINES : 0;
  const style = { mark: MARKS[item.state], ending: endingOf(item, call), call, maxLines };
  return fileRows(change, view, { ...style, tense: isDone ? 'done' : 'proposed' });
}

/** A patch at a glance: its files, and as many of the changed lines as the budget has. */
export function patchRows(item: ItemOf<'patch'>, view: View, call?: number, isKnown = false): string[] {
  const { changes, state } = item;
  const [first] = changes;
  const width = view.width - 2;
  const kind = changes.every((change) => change.kind === first?.kind) ? first?.kind : undefined;
  const verb = paint.bold(VERBS[state === 'completed' ? 'done' : 'proposed'][kind ?? 'update']);
  const total = changes
    .map(sizeOf)
    .reduce((a, b) => ({ added: a.added + b.added, removed: a.removed + b.removed }), { added: 0, removed: 0 });
  const subject =
    first && changes.length === 1 ? nameOf(first, view) : `${count(changes.length, 'file')} (${sizeLabel(total)})`;
  const hasLines = state === 'completed' && !isKnown && changes.length <= BUDGET.filesWithLines;
  const named = changes.toSorted((a, b) => (a.path < b.path ? -1 : 1)).slice(0, BUDGET.namedFiles);
  const excerpts = named.map((change) => (hasLines ? excerptOf(change, changes.length) : { shown: [], hidden: 0 }));
  const digits = Math.max(0, ...excerpts.flatMap(({ shown }) => shown.map(({ number = '' }) => String(number).length)));
  const files = named.flatMap((change, at) => {
    const label = kind || change.kind === 'update' ? '' : paint.dim(change.kind === 'add' ? ' new' : ' deleted');
    const style = { width, path: change.movedTo ?? change.path, rowsPerLine: 2, digits };
    return [
      ...(changes.length > 1 ? [truncate(`${paint.dim('└')} ${nameOf(change, view)}${label}`, width)] : []),
      ...diffRows(excerpts[at]?.shown ?? [], style).flat(),
    ];
  });
  const hidden = excerpts.reduce((sum, excerpt) => sum + excerpt.hidden, 0);
  const rest =
    changes.length > named.length
      ? count(changes.length - named.length, 'more file')
      : hidden > 0 && count(hidden, 'more line');
  const why =
    state === 'failed' && isUnannounced(item)
      ? failureRows(item.call?.output ?? '', width - 2, view, call, BUDGET.whyLines)
      : [];
  const title = wrapRow(`${verb} ${subject} ${endingOf(item, call)}`.trimEnd(), width);
  return [
    ...hang(`${MARKS[state]} `, [...title, ...files, ...(rest ? [foldRow(rest, width, call)] : [])]),
    ...detailRows(why),
  ];
}

/** Where not all fits, what the file now says gets most of the room. */
function excerptOf(change: FileChange, files: number): { shown: DiffLine[]; hidden: number } {
  if (change.kind === 'delete') return { shown: [], hidden: 0 };
  const changed = changedLines(diffLines(change));
  const share = change.kind === 'add' ? BUDGET.newLines : Math.max(BUDGET.leastLines, Math.floor(BUDGET.lines / files));
  if (changed.length <= share + 1) return { shown: changed, hidden: 0 };
  let removable = Math.max(Math.floor(share / 3), share - changed.filter(({ sign }) => sign === '+').length);
  const shown = changed.filter(({ sign, text }) => text.trim() && (sign === '+' || removable-- > 0)).slice(0, share);
  return { shown, hidden: changed.length - shown.length };
}

/** A patch as the model wrote it, which has no numbers, may remove a line only to add it again. */
function changedLines(lines: readonly DiffLine[]): DiffLine[] {
  const signed = lines.filter(({ sign }) => sign === '+' || sign === '-');
  if (signed[0]?.number !== undefined) return signed;
  const texts = (wanted: string) => new Set(signed.flatMap(({ sign, text }) => (sign === wanted ? text : [])));
  const [added, removed] = [texts('+'), texts('-')];
  const fresh = signed.filter(({ text }) => !added.has(text) || !removed.has(text));
  return fresh.length > 0 ? fresh : signed;
}

/** Its link opens at the first change. */
function nameOf(change: FileChange, view: View): string {
  const { kind, path, movedTo, diff } = change;
  const [, start, context = ''] = (kind === 'update' && /^@@ -\S+ \+(\d+).*\n((?: .*\n)*)/m.exec(diff)) || [];
  const line = start ? Number(start) + context.split('\n').length - 1 : undefined;
  const name = kind === 'delete' ? view.showPath(path) : pathLink(view, movedTo ?? path, line);
  return `${movedTo ? `${view.showPath(path)} → ` : ''}${name} (${sizeLabel(sizeOf(change))})`;
}
