/** How many entries two lists share at their start. */
export function sharedHead(a: readonly unknown[], b: readonly unknown[]): number {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}
