import type { ItemContent } from '../../thread/model.ts';
import { unwrap } from './decode-call.ts';
import { decodeRecord } from './decode-record.ts';
import type { Entry } from './entry.ts';
import { parseRecord } from './record.ts';

const CALL = /"type": ?"(function|custom_tool|local_shell)_call"/;
const TOOL_TYPES = /"type": ?"(\w+_call|\w+_output|\w+_end|item_completed|dynamic_tool_call_response)"/;

/** Finds text in the tool calls of one file. A call is recorded in several forms, and matches once. */
export class ToolMatcher {
  readonly #pattern: RegExp;
  readonly #mayMatch: (line: Buffer) => boolean;
  readonly #matched = new Set<string>();
  /** What has matched since the last call. In code mode, a script and its output repeat those of the calls in it. */
  #inCell: 'script' | 'call' | undefined;

  constructor(pattern: RegExp, mayMatch: (line: Buffer) => boolean) {
    this.#pattern = pattern;
    this.#mayMatch = mayMatch;
  }

  /** `start` is the part of the line that names its type. */
  match(line: Buffer, start: string): { found: RegExpExecArray; at?: number } | undefined {
    if (CALL.test(start)) this.#inCell = undefined;
    const record = TOOL_TYPES.test(start) && this.#mayMatch(line) ? parseRecord(line, Infinity) : 'blank';
    if (typeof record === 'string') return undefined;
    const entry = decodeRecord(record, { path: '', offset: 0 }, false);
    const found = entry && this.#pattern.exec(textOf(entry));
    if (!found || !('id' in entry)) return undefined;
    const { id = '' } = entry;
    // Some providers use one id again and again.
    if (entry.is === 'call') this.#matched.delete(id);
    const isNested = id.startsWith('exec-');
    const isEcho = isNested
      ? this.#inCell === 'script'
      : record.payload.type === 'custom_tool_call_output' && this.#inCell;
    const isNew = !isEcho && !this.#matched.has(id);
    if (id) this.#matched.add(id);
    if (isNested) this.#inCell = 'call';
    else if (entry.is === 'call' && entry.name === 'exec') this.#inCell = 'script';
    return isNew ? { found, at: record.at } : undefined;
  }
}

function textOf(entry: Entry): string {
  if (entry.is === 'output') return unwrap(entry.output).text;
  return entry.is === 'call' || entry.is === 'item' ? searchedIn(entry.content) : '';
}

function searchedIn(content: ItemContent): string {
  if (content.kind === 'command') return `$ ${content.command}\n${content.output}`;
  if (content.kind === 'tool') return `${content.name} ${content.input}\n${content.output}`;
  if (content.kind !== 'patch') return '';
  return content.changes
    .map(({ kind, path, movedTo }) => `${kind} ${path}${movedTo ? ` → ${movedTo}` : ''}`)
    .join(', ');
}
