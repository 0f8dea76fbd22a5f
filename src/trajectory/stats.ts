import type { Tokens } from '../thread/model.ts';
import type { Section } from './model.ts';
import { laneOf } from './record.ts';

export interface TokenBucket {
  readonly label: string;
  readonly tokens: number;
}

/** Buckets that do not overlap: Codex counts cached tokens within the input, and reasoning within the output. */
export function tokenBuckets(tokens: Tokens | undefined): TokenBucket[] {
  if (!tokens) return [];
  const { input, cachedInput, output, reasoning, total } = tokens;
  const less = (whole?: number, part = 0) => (whole === undefined ? undefined : Math.max(0, whole - part));
  const buckets = Object.entries({
    Input: less(input, cachedInput),
    'Cached input': cachedInput,
    Output: less(output, reasoning),
    Reasoning: reasoning,
  }).flatMap(([label, count]) => (count === undefined ? [] : [{ label, tokens: count }]));
  const rest = total - buckets.reduce((sum, bucket) => sum + bucket.tokens, 0);
  return rest > 0 ? [...buckets, { label: 'Other', tokens: rest }] : buckets;
}

/** A bucket that some part lacks is missing from the sum. */
export function sumTokens(parts: readonly (Tokens | undefined)[]): Tokens | undefined {
  const known = parts.filter((part) => part !== undefined);
  if (known.length <= 1) return known[0];
  const sum = (key: keyof Tokens) => known.reduce((total, part) => total + (part[key] ?? 0), 0);
  const bucket = (key: keyof Tokens) => (known.every((part) => part[key] !== undefined) ? sum(key) : undefined);
  return {
    input: bucket('input'),
    cachedInput: bucket('cachedInput'),
    output: bucket('output'),
    reasoning: bucket('reasoning'),
    total: sum('total'),
  };
}

/** Output tokens a second, where a request's tokens and the time in which all of them were written are both known. */
export function throughputOf({ requests, records }: Section, step: number | undefined): number | undefined {
  const tokens = requests[(step ?? 0) - 1]?.tokens;
  const written = records.filter((record) => record.step === step && !record.parentId);
  // The time in which a call's arguments were written is never recorded.
  if (!tokens?.output || written.some((record) => laneOf(record) !== 'model' || !record.durationMs)) return undefined;
  if (tokens.reasoning && !written.some(({ kind }) => kind === 'reasoning')) return undefined;
  const ms = written.reduce((sum, record) => sum + (record.durationMs ?? 0), 0);
  return ms > 0 ? (tokens.output * 1000) / ms : undefined;
}
