import { count, formatNumber } from '../../base/text.ts';
import { paint } from '../../terminal/style.ts';
import type { ChangeSize } from '../../thread/model.ts';

export const STATUS_LETTERS = {
  added: paint.green('A'),
  modified: paint.cyan('M'),
  deleted: paint.red('D'),
  renamed: paint.magenta('R'),
};

export const addedLabel = (lines: number) => paint.green(`+${formatNumber(lines)}`);
export const removedLabel = (lines: number) => paint.red(`-${formatNumber(lines)}`);

export const sizeLabel = ({ added, removed }: Omit<ChangeSize, 'files'>) =>
  `${addedLabel(added)} ${removedLabel(removed)}`;

export const changeLabel = (size: ChangeSize) => `${paint.dim(count(size.files, 'file'))} ${sizeLabel(size)}`;
