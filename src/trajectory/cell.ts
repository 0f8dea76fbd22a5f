// What a code-mode cell did, in place of its JavaScript.
import type { Item } from '../thread/model.ts';

const TOOL_CALL = /\btools\.(\w+)\(\s*(?:\{\s*"?cmd"?\s*:\s*("(?:[^"\\\n]|\\.)*"))?/g;

export const isCell = (item: Item) => item.kind === 'tool' && item.name === 'exec';

/** Where no call of the cell was recorded, its code only says what it meant to call. */
export function cellWords(code: string, calls: readonly string[]): string | undefined {
  if (calls.length > 0) return (calls.length > 1 ? `${calls.length} calls: ` : '') + calls.slice(0, 20).join(' · ');
  const named = [...code.slice(0, 20_000).matchAll(TOOL_CALL)].map(
    ([, name, command]) =>
      command?.slice(1, -1).replace(/\\(.)/g, (_, next) => (/[nt]/.test(next) ? ' ' : next)) ?? name,
  );
  return named.length > 0 ? `script for ${[...new Set(named)].join(' · ')}` : undefined;
}
