// What the citations and directives that models write for Codex's desktop app say to a reader.
import { safeLine } from '../../terminal/safe-text.ts';
import type { FileTarget } from './file-target.ts';

/** Text here is safe, and is never read as Markdown. */
export type MarkupPart =
  { readonly text: string; readonly style?: 'bold' | 'dim'; readonly url?: string } | { readonly file: FileTarget };

export type Markup = readonly MarkupPart[];

export type Values = Readonly<Record<string, string | undefined>>;

const dim = (text: string): MarkupPart => ({ text, style: 'dim' });

/** A remark in brackets, which sets it off from the model's own words. */
function note(name: string, detail?: string | MarkupPart): Markup {
  if (!detail) return [dim(`[${name}]`)];
  return typeof detail === 'string' ? [dim(`[${name}: ${detail}]`)] : [dim(`[${name}: `), detail, dim(']')];
}

function fileAt(path: string, first?: string, last?: string): MarkupPart {
  const number = (digits = '') => (/^\d{1,9}$/.test(digits) && Number(digits)) || undefined;
  return { file: { path, line: number(first), lastLine: number(last) } };
}

const isWebUrl = (text: string) => /^https?:\/\/[^\s<>\\]+$/i.test(text);
const webLink = (url: string, text = url): MarkupPart => (isWebUrl(url) ? { text, url } : { text });

/** A name with no folder is in one of Codex's own, and would lead nowhere from the thread's. */
const visualization = (path?: string) => note('visualization', path?.startsWith('/') ? fileAt(path) : path);

function finding({ title = '', body, file, start, end, priority = '' }: Values): Markup | undefined {
  if (!title && !body) return undefined;
  const rank = /^P?\d$/.test(priority) && !/^\[P\d\]/.test(title) ? `[P${priority.at(-1)}] ` : '';
  return [
    { text: rank + (title || 'Comment'), style: 'bold' },
    ...(file ? [{ text: ' — ' }, fileAt(file, start, end)] : []),
    { text: body ? `\n${body}\n` : '\n' },
  ];
}

/** One that gives nothing lacks what it needs, and stays as written. */
export const DIRECTIVES: Readonly<Record<string, (values: Values, label: string) => Markup | undefined>> = {
  'code-comment': finding,
  'codex-file-citation': ({ path, line_range_start, line_range_end }) =>
    path ? [fileAt(path, line_range_start, line_range_end)] : undefined,
  'codex-followup': ({ prompt }, label) => {
    const text = label || prompt;
    return text ? [{ text }, ...(prompt && prompt !== text ? [{ text: ' ' }, dim(`(“${prompt}”)`)] : [])] : undefined;
  },
  'codex-inline-vis': ({ file, path }) => visualization(file ?? path),
  'created-thread': ({ threadId = '' }) =>
    note('new thread', /^[\da-f-]{36}$/.test(threadId) ? `codexy resume ${threadId}` : ''),
  // These name a step and do not say that it worked, since only the model claims so.
  'git-stage': () => note('git stage'),
  'git-commit': () => note('git commit'),
  'git-push': ({ branch }) => note('git push', branch),
  'git-create-branch': ({ branch }) => note('git branch', branch),
  'git-create-pr': ({ url, branch, isDraft }) =>
    note(isDraft === 'true' ? 'draft pull request' : 'pull request', url ? webLink(url) : branch),
};

export const PLAN_TITLE: Markup = [{ text: 'Proposed plan', style: 'bold' }];

export function lineCitation(path: string, first?: string, last?: string): Markup {
  return [dim('['), fileAt(path, first, last), dim(']')];
}

const LINES = /^L\d+(?:-L?\d+)?$/;
const OPAQUE = /^turn\d+[a-z_]+\d+$|^[[{]/;

/** The form between U+E200 and U+E201: a kind, and its fields. */
export function reference(kind: string, fields: readonly string[]): Markup {
  const [first = '', second = ''] = fields;
  const name = kind === 'entity' && jsonText(first, 1);
  if (name) return [{ text: name }];
  if (kind === 'visualize') return visualization(jsonText(first, 'path'));
  if (kind === 'url' && isWebUrl(second || first)) return [webLink(second || first, first || second)];
  if (kind === 'cite' || kind === 'filecite') {
    const { size } = new Set(fields.filter((field) => !LINES.test(field)));
    const noun = kind === 'cite' ? 'source' : 'file source';
    return note(size > 1 ? `${size} ${noun}s` : noun, fields.filter((field) => LINES.test(field)).join(', '));
  }
  const words = fields.filter((field) => field !== '' && !OPAQUE.test(field)).join(', ');
  return kind === 'url' && words ? [{ text: words }] : note(kind.replaceAll('_', ' '), words);
}

function jsonText(json: string, key: string | number): string | undefined {
  try {
    const value: unknown = JSON.parse(json)?.[key];
    return typeof value === 'string' && /^[[{]/.test(json) ? cleanValue(value) : undefined;
  } catch {
    return undefined;
  }
}

export function cleanValue(text: string): string {
  return safeLine(text.replace(/[\ue200-\ue202]/g, ' '));
}
