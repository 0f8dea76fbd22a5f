// What a row can tell the painter. Each is a style with no effect, so it passes through layout and takes no room.

/** After its margin, the row goes on the line of the row above, which was only too long for the window. */
export const CONTINUES = '\x1b[75m';
/** The row begins a turn. */
export const TURN_START = '\x1b[76m';

export const ROW_MARK = /\x1b\[7[56]m/g;

/** Joins the rows of each long line, for the terminal to wrap. A selection then has no break and no margin in it. */
export function joinLines(rows: readonly string[]): string[] {
  const lines: string[] = [];
  for (const row of rows) {
    const at = lines.length > 0 ? row.indexOf(CONTINUES) : -1;
    if (at < 0) lines.push(row);
    else lines[lines.length - 1] += row.slice(at);
  }
  return lines;
}
