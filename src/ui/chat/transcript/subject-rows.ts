import { paint } from '../../../terminal/style.ts';
import type { ApprovalSubject } from '../../../thread/model.ts';
import { exactRows, hang, proseRows } from '../../text-rows.ts';
import type { View } from './view.ts';

/** All that an approval would allow, with nothing cut or hidden. */
export function subjectRows(subject: Exclude<ApprovalSubject, { kind: 'patch' }>, view: View): string[] {
  const width = view.width - 2;
  const grants = (list: readonly string[]) => list.flatMap((grant) => hang('+ ', exactRows(grant, width - 2)));
  switch (subject.kind) {
    case 'command':
      return [
        ...proseRows(`Codex wants to run${subject.cwd ? `, in ${view.showPath(subject.cwd)}` : ''}:`, width, paint.dim),
        ...hang(
          paint.dim('$ '),
          exactRows(subject.command, width - 2).map((row) => paint.bold(row)),
        ),
        ...grants(subject.grants),
      ];
    case 'access':
      return [...proseRows('Codex wants more access:', width, paint.dim), ...grants(subject.grants)];
    case 'tool':
      return [...proseRows(subject.message, width), ...(subject.input ? exactRows(subject.input, width) : [])];
  }
}
