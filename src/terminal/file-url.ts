import { EDITORS } from '../base/editors.ts';

// With no host: iTerm2 takes any name but its own for another machine, and starts scp.
const PLAIN = 'file://{path}#{line}:{column}';
const NOT_FOR_EDITORS = /\.(?:pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|webp|mp[34]|mov|wav|zip)$/i;

/** The URL that opens the absolute `path` at a place. `editor` is a name from `EDITORS`, or a template like theirs. */
export function fileUrl(path: string, at: { line?: number; column?: number }, editor?: string): string {
  const template = editor && !NOT_FOR_EDITORS.test(path) ? (EDITORS.get(editor) ?? editor) : PLAIN;
  const values: Record<string, string | number | undefined> = {
    path: path.replace(/[^\w/.~-]+/g, (run) => Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&')),
    line: at.line,
    column: at.line && at.column,
  };
  // A number that is not known goes with what introduces it. Where nothing does, it is 1.
  return template.replace(/([:#]L?|&\w+=)?\{(path|line|column)\}/g, (_, before: string | undefined, name: string) =>
    values[name] ? `${before ?? ''}${values[name]}` : before ? '' : '1',
  );
}
