import { paint, type Style } from '../../../terminal/style.ts';

export type Point = readonly [x: number, y: number];

const [UP, DOWN, LEFT, RIGHT] = [1, 2, 4, 8];
/** By the sides of a cell that a wire touches. */
const JOINTS = ' │││─╯╮┤─╰╭├─┴┬┼';

/** Edges in box-drawing characters, which join where they meet. Only the rows in view are kept. */
export class Wires {
  readonly #top: number;
  readonly #rows: Map<number, { sides: number; glyph?: string; style?: Style }>[];

  constructor(top: number, height: number) {
    this.#top = top;
    this.#rows = Array.from({ length: height }, () => new Map());
  }

  /** Goes sideways to the column `track`, along it, and sideways to an arrow at `end`. With no style it is dim. */
  draw(start: Point, track: number, end: Point, style: Style | undefined): Point[] {
    let [x, y] = start;
    const path: Point[] = [start];
    while (x !== track || y !== end[1]) {
      if (x === track) y += Math.sign(end[1] - y);
      else x += Math.sign(track - x);
      path.push([x, y]);
    }
    while (x !== end[0]) {
      x += Math.sign(end[0] - x);
      path.push([x, y]);
    }
    for (const [index, point] of path.entries()) {
      const cell = this.#cell(point);
      if (!cell) continue;
      cell.sides |= sideOf(point, path[index - 1]) | sideOf(point, path[index + 1]);
      // An arrow keeps the colour of the edge that ends in it.
      if (!cell.glyph || index === path.length - 1) cell.style = style ?? cell.style;
      if (index === path.length - 1) cell.glyph = end[0] > track ? '▸' : '◂';
    }
    return path;
  }

  packet(point: Point | undefined, style: Style): void {
    Object.assign((point && this.#cell(point)) ?? {}, { glyph: '●', style });
  }

  cells(y: number, from: number, to: number, blank = ' '): string {
    let text = '';
    for (let x = from; x < to; x++) {
      const cell = this.#rows[y - this.#top]?.get(x);
      text += cell ? (cell.style ?? paint.dim)(cell.glyph ?? JOINTS.charAt(cell.sides)) : blank;
    }
    return text;
  }

  #cell([x, y]: Point) {
    const row = this.#rows[y - this.#top];
    if (row && !row.has(x)) row.set(x, { sides: 0 });
    return row?.get(x);
  }
}

function sideOf([x, y]: Point, other: Point | undefined): number {
  if (!other) return 0;
  if (other[1] !== y) return other[1] < y ? UP : DOWN;
  return other[0] < x ? LEFT : RIGHT;
}
