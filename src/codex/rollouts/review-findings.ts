// What `/review` found. Only the record that ends a review has it as data.
import { parseFields } from '../../base/fields.ts';
import type { Item } from '../../thread/model.ts';
import { REVIEW_END } from '../item-content.ts';
import { readRaw } from './read.ts';

export interface Finding {
  readonly title: string;
  readonly body: string;
  readonly path: string;
  readonly start?: number;
  readonly end?: number;
}

const at = (value: unknown, ...names: string[]) =>
  names.reduce((inner, name) => (inner as Record<string, unknown> | null | undefined)?.[name], value);
const textOf = (value: unknown) => (typeof value === 'string' ? value : '');
const lineOf = (value: unknown) => (typeof value === 'number' && value > 0 ? value : undefined);

export const endsReview = (item: Item) => item.kind === 'notice' && item.text === REVIEW_END.text;

export async function readFindings({ places = [] }: Item): Promise<Finding[]> {
  for (const place of places) {
    const payload = at(parseFields(await readRaw(place)), 'payload');
    const findings = at(at(payload, 'item') ?? payload, 'review_output', 'findings');
    if (!Array.isArray(findings)) continue;
    return findings.map((finding) => ({
      title: textOf(at(finding, 'title')),
      body: textOf(at(finding, 'body')),
      path: textOf(at(finding, 'code_location', 'absolute_file_path')),
      start: lineOf(at(finding, 'code_location', 'line_range', 'start')),
      end: lineOf(at(finding, 'code_location', 'line_range', 'end')),
    }));
  }
  return [];
}
