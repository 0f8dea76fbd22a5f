import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { failureOf } from '../base/errors.ts';
import type { Operation } from '../bridge/operations/operation.ts';
import { safeText } from '../terminal/safe-text.ts';
import { type CutResults, callForMore, MORE_TOOL } from './mcp-parts.ts';
import { EXIT } from './report.ts';

/** The most characters in a result's text, and again in its other fields. */
export const RESULT_LIMIT = 100_000;
/** What is left of it for the cursors and the advice. */
const ROOM = RESULT_LIMIT - 10_000;
const CURSORS_LISTED = 50;

/** The failures where the call was right, and the bridge chose not to act. */
const REFUSALS = new Set([
  'thread_held',
  'thread_archived',
  'queue_waiting',
  'nudge_not_allowed',
  'answer_not_allowed',
  'own_request',
  'not_running',
  'would_stop',
]);

/** A client checks every result that is no error against this. A refusal is one, so the row's fields are optional. */
export const resultSchema = (row: Operation) =>
  row.output.partial().extend({
    text: z.string().describe('the result as labelled lines'),
    refused: z.string().optional().describe('the code of a refusal, which has no other field but text'),
    clipped: z.boolean().optional().describe('long texts or lists were cut to fit'),
    more: z
      .array(z.object({ field: z.string(), cursor: z.string() }))
      .optional()
      .describe(`what was cut, and the cursor with which ${MORE_TOOL} gives it whole; the field "" is all, as JSON`),
  });

export function successResult(
  row: Operation,
  output: Record<string, unknown>,
  results: CutResults,
  input = {},
): CallToolResult {
  const text = safeText(row.text(output));
  const whole = { ...output, text };
  const sizes = [text.length, JSON.stringify(output).length] as const;
  const fits = Math.max(...sizes) <= RESULT_LIMIT;
  const shown = fits ? whole : shortened(output, text, results.keep(whole, sizes[0] + sizes[1]));
  return {
    content: [{ type: 'text', text: shown.text }],
    structuredContent: shown,
    isError: row.exitCode?.(output, input) === EXIT.failure,
  };
}

function shortened(output: Record<string, unknown>, whole: string, cursorOf: (field: string) => string) {
  let cut: string[] = [];
  const gapIn = (field: string) => ` [… cut; for all of it, ${callForMore(cursorOf(field))} …] `;
  /** Cuts each text and list to `most`. Short texts stay whole, since ids, times and states are among them. */
  const clip = (value: unknown, most: number, path: readonly (string | number)[]): unknown => {
    const field = path.join('.');
    const limit = typeof value === 'string' ? Math.max(most, 200) : most;
    if ((typeof value === 'string' || Array.isArray(value)) && value.length > limit) cut.push(field);
    if (typeof value === 'string') return clipText(value, limit, gapIn(field));
    if (Array.isArray(value)) return value.slice(0, most).map((item, at) => clip(item, most, [...path, at]));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, clip(item, most, [...path, key])]));
  };
  let fields = output;
  for (let most = ROOM; most > 1 && JSON.stringify(fields).length > ROOM; most >>= 1) {
    cut = [];
    fields = clip(output, most, []) as typeof output;
  }
  const named = [...cut.slice(0, CURSORS_LISTED), ...(whole.length > ROOM ? ['text'] : []), ''];
  const more = named.map((field) => ({ field, cursor: cursorOf(field) }));
  const advice = `clipped: for the whole result, ${callForMore(cursorOf(whole.length > ROOM ? 'text' : ''))}`;
  return { ...fields, text: `${clipText(whole, ROOM, gapIn('text'))}\n${advice}`, clipped: true, more };
}

export function failureResult(error: unknown): CallToolResult {
  const { code, message } = failureOf(error);
  const reason = clipText(safeText(message), RESULT_LIMIT);
  if (!REFUSALS.has(code)) return { content: [{ type: 'text', text: `error (${code}): ${reason}` }], isError: true };
  const text = `refused: ${reason}`;
  return { content: [{ type: 'text', text }], structuredContent: { text, refused: code } };
}

/** Cuts the middle, since a transcript's newest part is its end. */
export function clipText(text: string, most: number, gap = ' [… cut …] '): string {
  if (text.length <= most) return text;
  const half = (most - gap.length) >> 1;
  const head = text.slice(0, half).replace(/\p{Surrogate}$/u, '');
  return head + gap + text.slice(-half).replace(/^\p{Surrogate}/u, '');
}
