export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** How many milliseconds `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
