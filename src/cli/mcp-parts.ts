import { randomBytes } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { CodexyError } from '../base/errors.ts';
import { safeText } from '../terminal/safe-text.ts';

const PART_CHARS = 40_000;
/** The latest result is kept whatever its size. */
const KEPT_CHARS = 32_000_000;

export const MORE_TOOL = 'codex_more';
export const MORE_CONFIG = {
  description: 'give the whole of a text or list that was cut from a result, a part at a time',
  inputSchema: z.strictObject({ cursor: z.string().describe('from the cut result, or from the part before') }),
  outputSchema: z.object({
    text: z.string(),
    part: z.string().describe('the parts, joined, are the whole text, or the JSON of anything else'),
    cursor: z.string().nullable().describe('gives the next part; null after the last'),
  }),
  annotations: { readOnlyHint: true, destructiveHint: false },
};

export const callForMore = (cursor: string) => `call ${MORE_TOOL} with cursor "${cursor}"`;

/** The results that were cut. They are kept because a call that sends a message cannot be made again. */
export class CutResults {
  readonly #kept = new Map<string, { whole: object; chars: number }>();

  /** Gives the cursor of a field by its path, such as `runs.0.finalMessage`. The empty path is the whole result. */
  keep(whole: object, chars: number): (field: string) => string {
    let total = [...this.#kept.values()].reduce((sum, each) => sum + each.chars, chars);
    for (const [id, each] of this.#kept) {
      if (total <= KEPT_CHARS) break;
      total -= each.chars;
      this.#kept.delete(id);
    }
    const id = randomBytes(4).toString('hex');
    this.#kept.set(id, { whole, chars });
    return (field) => `${id}:${field}:0`;
  }

  part(given: string): CallToolResult {
    const [, id = '', field = '', offset] = /^(\w+):(.*):(\d+)$/.exec(given) ?? [];
    let value: unknown = this.#kept.get(id)?.whole;
    for (const key of field ? field.split('.') : []) value = (value as Record<string, unknown> | undefined)?.[key];
    const whole: string | undefined = typeof value === 'string' ? value : JSON.stringify(value);
    const start = Number(offset);
    if (whole === undefined || start > whole.length) {
      const remedy = 'Read it again, with codex_run or with codex_read and full; do not send a message twice.';
      throw new CodexyError('cursor_unknown', 'That cursor is not of a recent result of this server.', remedy);
    }
    let part = whole.slice(start, start + PART_CHARS);
    while (JSON.stringify(part).length > 2 * PART_CHARS) part = part.slice(0, part.length >> 1);
    if (start + part.length < whole.length) part = part.replace(/\p{Surrogate}$/u, '');
    const end = start + part.length;
    const cursor = end < whole.length ? `${id}:${field}:${end}` : null;
    const text = safeText(part) + (cursor ? `\nnext: ${callForMore(cursor)}` : '');
    return { content: [{ type: 'text', text }], structuredContent: { text, part, cursor } };
  }
}
