// What a rewind would do, and what it did.
import { count, cut } from '../../../base/text.ts';
import type { OutputOf } from '../../../bridge/host.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { hang, proseRows } from '../../kit/text-rows.ts';
import { noticeRows } from '../transcript/item-rows.ts';

export type Plan = OutputOf<'rewindChat'>;

const LISTED = { files: 200, prompts: 5, uncoveredLength: 200 };
const VERBS = {
  restore: paint.cyan('restore'),
  create: paint.green('create '),
  delete: paint.red('delete '),
  skip: paint.yellow('leave  '),
};

const more = (total: number, shown: number) => (total > shown ? [paint.dim(`  and ${total - shown} more`)] : []);

/** The files that are left alone come last, next to the question. */
export function previewRows(title: string, { turns, files, notCovered, warnings }: Plan, width: number): string[] {
  const fileRows = (listed: Plan['files']) => [
    ...listed
      .slice(0, LISTED.files)
      .flatMap(({ path, action, reason }) =>
        hang(
          `  ${VERBS[action]} `,
          wrapRow(`${safeLine(path)}${reason ? paint.dim(` · ${reason}`) : ''}`, width - 10),
          ' '.repeat(10),
        ),
      ),
    ...more(listed.length, LISTED.files),
  ];
  const uncovered = `Not covered, and left alone: ${cut(notCovered.join(', '), LISTED.uncoveredLength)}`;
  return [
    ...hang('• ', proseRows(title, width - 2, paint.bold)),
    ...(turns > 0 ? [`  ${paint.cyan('forget ')} ${count(turns, 'turn')}`] : []),
    ...fileRows(files.filter(({ action }) => action !== 'skip')),
    ...fileRows(files.filter(({ action }) => action === 'skip')),
    ...(files.length === 0 ? [paint.dim('  change no file')] : []),
    ...(notCovered.length > 0 ? hang('  ', proseRows(uncovered, width - 2, paint.dim)) : []),
    ...warnings.flatMap((warning) => noticeRows('warning', warning, width)),
  ];
}

export function describeOutcome({ turns, files }: Plan, isUndo: boolean): string {
  const left = files.filter(({ action }) => action === 'skip').map(({ path }) => path);
  return [
    isUndo && 'The rewind is undone.',
    turns > 0 && `Took back ${count(turns, 'turn')}, which Codex no longer sees.`,
    files.length > left.length ? `Restored ${count(files.length - left.length, 'file')}.` : 'Files are not changed.',
    left.length > 0 && `Left alone: ${cut(left.join(', '), LISTED.uncoveredLength)}.`,
    !isUndo && '/rewind undo takes this back.',
  ]
    .filter(Boolean)
    .join(' ');
}

export const outcomeRows = (notice: string, prompts: readonly string[], width: number) => [
  ...hang(paint.yellow('↶ '), proseRows(notice, width - 2, paint.yellow)),
  ...prompts.slice(0, LISTED.prompts).map((label) => paint.dim(truncate(`  ✗ ${safeLine(label)}`, width))),
  ...more(prompts.length, LISTED.prompts),
];
