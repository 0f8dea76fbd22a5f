// Where a list's cursor and its first row in view belong.

/** The nearest index that a list of this length has, or 0 in an empty one. */
export const nearestIndex = (index: number, length: number) => Math.max(0, Math.min(index, length - 1));

/** The index of the first entry that is wanted, or 0 where none is. */
export const indexOrFirst = <Entry>(list: readonly Entry[], isWanted: (entry: Entry) => unknown) =>
  Math.max(0, list.findIndex(isWanted));

/** The first row to show, so that `index` is in the middle where the list's ends allow. */
export const centredOn = (index: number, height: number, length: number) =>
  Math.max(0, Math.min(index - Math.floor(height / 2), length - height));

/** The first row to show, scrolled from `top` no further than it takes to hold `index` with `margin` rows around it. */
export function scrolledTo(
  index: number,
  top: number,
  height: number,
  length: number,
  margin = height > 4 ? 1 : 0,
): number {
  return Math.max(0, Math.min(Math.max(top, index + margin - height + 1), index - margin, length - height));
}

/** One step through a list, round its ends. */
export const stepped = (index: number, step: number, length: number) => (index + step + length) % length || 0;
