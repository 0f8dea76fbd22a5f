import { paint } from '../../../terminal/style.ts';
import { hang, proseRows } from '../../text-rows.ts';

/** What a panel asks. Both may be outside text. */
export interface Heading {
  readonly title: string;
  readonly detail?: string;
}

export function headingRows({ title, detail }: Heading, width: number, maxRows: number): string[] {
  const rows = [...proseRows(title, width - 2, paint.bold), ...(detail ? proseRows(detail, width - 2) : [])];
  return hang('  ', rows.length > Math.max(2, maxRows) ? [...rows.slice(0, Math.max(1, maxRows - 1)), '…'] : rows);
}
