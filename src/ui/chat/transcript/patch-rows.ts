import { count } from '../../../base/text.ts';
import { diffRows } from '../../../markdown/diff.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { paint } from '../../../terminal/style.ts';
import type { FileChange } from '../../../thread/model.ts';
import { hang } from '../../kit/text-rows.ts';
import { foldRow } from './output-rows.ts';
import type { View } from './view.ts';

const VERBS = {
  done: { add: 'Added', delete: 'Deleted', update: 'Edited' },
  proposed: { add: 'Add', delete: 'Delete', update: 'Edit' },
};

interface PatchStyle {
  readonly mark: string;
  readonly tense: keyof typeof VERBS;
  /** The most rows of each file's diff to show. */
  readonly maxRows: number;
  readonly outcome?: string;
  /** The tool call's number. */
  readonly call?: number;
}

export function patchRows(changes: readonly FileChange[], view: View, style: PatchStyle): string[] {
  return changes.flatMap((change) => {
    const { rows, added, removed } = diffRows(change, view.width - 2);
    const path = [change.path, change.movedTo].flatMap((one) => (one ? [view.showPath(one)] : [])).join(' → ');
    const counts = `(${paint.green(`+${added}`)} ${paint.red(`-${removed}`)})`;
    const title = [paint.bold(VERBS[style.tense][change.kind]), path, counts, style.outcome].filter(Boolean).join(' ');
    const hidden = rows.length - style.maxRows;
    const more =
      style.maxRows > 0 && hidden > 0 ? [foldRow(count(hidden, 'more row'), view.width - 2, style.call)] : [];
    return hang(`${style.mark} `, [...wrapRow(title, view.width - 2), ...rows.slice(0, style.maxRows), ...more]);
  });
}
