import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { failureOf } from '../base/errors.ts';
import type { Operation } from '../bridge/operations/operation.ts';
import { safeText } from '../terminal/safe-text.ts';
import { EXIT } from './report.ts';

/** The most characters in a result's text, and again in its other fields. */
export const RESULT_LIMIT = 100_000;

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
  });

export function successResult(row: Operation, output: Record<string, unknown>, input = {}): CallToolResult {
  const whole = safeText(row.text(output));
  const text = clipText(whole, RESULT_LIMIT);
  let fields = output;
  for (let most = RESULT_LIMIT; most > 1 && JSON.stringify(fields).length > RESULT_LIMIT; most >>= 1) {
    fields = clip(output, most) as typeof output;
  }
  const clipped = text !== whole || fields !== output;
  return {
    content: [{ type: 'text', text }],
    structuredContent: { ...fields, text, ...(clipped && { clipped }) },
    isError: row.exitCode?.(output, input) === EXIT.failure,
  };
}

export function failureResult(error: unknown): CallToolResult {
  const { code, message } = failureOf(error);
  const reason = clipText(safeText(message), RESULT_LIMIT);
  if (!REFUSALS.has(code)) return { content: [{ type: 'text', text: `error (${code}): ${reason}` }], isError: true };
  const text = `refused: ${reason}`;
  return { content: [{ type: 'text', text }], structuredContent: { text, refused: code } };
}

/** Cuts each text and list to `most`. Short texts stay whole, since ids, times and states are among them. */
function clip(value: unknown, most: number): unknown {
  if (typeof value === 'string') return clipText(value, Math.max(most, 200));
  if (Array.isArray(value)) return value.slice(0, most).map((item) => clip(item, most));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, clip(item, most)]));
}

/** Cuts the middle, since a transcript's newest part is its end. */
export function clipText(text: string, most: number): string {
  if (text.length <= most) return text;
  const gap = ' [… cut …] ';
  const half = (most - gap.length) >> 1;
  const head = text.slice(0, half).replace(/\p{Surrogate}$/u, '');
  return head + gap + text.slice(-half).replace(/^\p{Surrogate}/u, '');
}
