import { paint } from '../../../terminal/style.ts';
import type { ApprovalSubject } from '../../../thread/model.ts';
import { exactRows, hang, proseRows } from '../../kit/text-rows.ts';
import { fileRows } from './patch-rows.ts';
import type { View } from './view.ts';

/** All that an approval would allow, with nothing cut or hidden. */
export function subjectRows(subject: ApprovalSubject, view: View): string[] {
  const mark = paint.yellow('?');
  if (subject.kind === 'patch')
    return subject.changes.flatMap((change) => fileRows(change, view, { mark, tense: 'proposed', maxLines: Infinity }));
  return hang(`${mark} `, askedRows(subject, view));
}

function askedRows(subject: Exclude<ApprovalSubject, { kind: 'patch' }>, view: View): string[] {
  const width = view.width - 2;
  const grants = (list: readonly string[]) => list.flatMap((grant) => hang('+ ', exactRows(grant, width - 2)));
  switch (subject.kind) {
    case 'command': {
      const folder = subject.cwd ? view.showPath(subject.cwd) : '.';
      const wish = subject.isInput ? 'type into a running command' : 'run';
      return [
        ...proseRows(`Codex wants to ${wish}${folder === '.' ? '' : `, in ${folder}`}:`, width, paint.dim),
        ...hang(
          paint.dim(subject.isInput ? '> ' : '$ '),
          exactRows(subject.command, width - 2).map((row) => paint.bold(row)),
        ),
        ...grants(subject.grants),
      ];
    }
    case 'access':
      return [...proseRows('Codex wants more access:', width, paint.dim), ...grants(subject.grants)];
    case 'form':
      return [
        ...proseRows(`${subject.server ? `The MCP server ${subject.server}` : 'Codex'} asks:`, width, paint.dim),
        ...proseRows(subject.message || subject.fields.map(({ title }) => title).join('\n'), width),
        ...(subject.link ? exactRows(subject.link, width).map((row) => paint.cyan(row)) : []),
      ];
    case 'tool':
      return [...proseRows(subject.message, width), ...(subject.input ? exactRows(subject.input, width) : [])];
  }
}
