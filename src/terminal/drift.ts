// xterm.js keeps the cursor on its row of the window through a resize, so it drifts by every row that is added or
// removed below it. The line that the cursor is on at that moment is not wrapped anew, but cut.

interface Size {
  readonly columns: number;
  readonly rows: number;
}

/** The cells in each of a line's rows. */
type Line = readonly number[];

interface Region {
  readonly widths: readonly number[];
  /** The cursor's row, counted from the region's top. */
  readonly cursor: number;
}

interface Drifted {
  readonly heights: readonly number[];
  readonly cursor: number;
}

const heightOf = (lines: readonly Line[]) => lines.reduce((sum, line) => sum + line.length, 0);

/**
 * Follows rows that were painted at the first of `sizes` through the others, as xterm.js's `Buffer.resize` does.
 * `windowRow` is where the cursor is afterwards, counted from 1.
 */
export function followDrift(region: Region, sizes: readonly Size[], windowRow = Infinity): Drifted {
  const fewestRows = Math.min(...sizes.map(({ rows }) => rows));
  if (windowRow < fewestRows) return replay(region, sizes, windowRow);
  // Where the cursor began is unknown. The least drift is taken, since too much would erase settled rows.
  const lowest = (sizes[0]?.rows ?? 0) - (region.widths.length - 1 - region.cursor);
  let least = replay(region, sizes, lowest);
  for (let row = windowRow === Infinity ? 1 : fewestRows; row < lowest; row++) {
    const drifted = replay(region, sizes, row);
    if (drifted.cursor < least.cursor) least = drifted;
  }
  return least;
}

function replay({ widths, cursor }: Region, sizes: readonly Size[], windowRow: number): Drifted {
  let lines = widths.map((cells): Line => [cells]);
  for (const [step, { columns, rows }] of sizes.entries()) {
    const before = sizes[step - 1];
    if (!before) continue;
    // A shorter window drops the rows below the cursor first.
    if (rows < before.rows) lines = firstRows(lines, cursor + 1 + Math.max(0, rows - windowRow));
    if (columns === before.columns) continue;
    const cursorBefore = cursor;
    let top = heightOf(lines);
    for (const [index, line] of [...lines.entries()].reverse()) {
      top -= line.length;
      // Narrowing goes from the bottom up, and moves the cursor as it goes.
      const at = columns < before.columns ? cursor : cursorBefore;
      const fitted =
        at >= top && at < top + line.length
          ? line.map((cells) => Math.min(cells, columns))
          : wrap((line.length - 1) * before.columns + (line.at(-1) ?? 0), columns);
      lines[index] = fitted;
      cursor += fitted.length - line.length;
    }
  }
  return { heights: lines.map((line) => line.length), cursor };
}

function wrap(cells: number, columns: number): Line {
  const length = Math.max(1, Math.ceil(cells / columns));
  return Array.from({ length }, (_, row) => Math.min(columns, cells - row * columns));
}

function firstRows(lines: readonly Line[], count: number): Line[] {
  return lines
    .map((line, index) => line.slice(0, Math.max(0, count - heightOf(lines.slice(0, index)))))
    .filter((line) => line.length > 0);
}
