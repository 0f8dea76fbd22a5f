const BLOCK_MARKS = /^ {0,3}(?:#{1,6} +|> ?|```+[\w+-]*[ \t\r]*$)/gm;
const TITLE = /^\s*\*\*([^*\n]+)\*\*[ \t\r]*\n\s*(?=\S)/;
/** Code and math come first, so that the stars inside them are left alone. */
const INLINE =
  /`([^`\n]+)`|\$[^$\n]+\$|(?<![\w*])\*\*([^\s*](?:[^\n]*?\S)??)\*\*|\[([^[\]\n]+)\]\((?:https?:|\/)[^)\n]*\)/g;

const plainInline = (text: string): string =>
  text.replace(INLINE, (whole, code, bold, link) => code ?? ((bold ?? link) ? plainInline(bold ?? link) : whole));

/** Prose for a one-line summary, without Markdown's commonest marks. It runs for every record, so it is no parser. */
export const plainProse = (text: string) => plainInline(text.replace(TITLE, '$1 · ').replace(BLOCK_MARKS, ''));
