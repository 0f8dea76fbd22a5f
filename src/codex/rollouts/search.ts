import { codeOf } from '../../base/errors.ts';
import { stringOf } from '../../base/fields.ts';
import { escapeRegExp, oneLine } from '../../base/text.ts';
import { startsTurn } from './decode-record.ts';
import { readLines } from './lines.ts';
import { type Message, messageIn } from './messages.ts';
import { isOlderThan, parseRecord, startOfLine } from './record.ts';
import { hasUnmarkedReplay, isInherited, lastSegment, type Segment, segmentBefore } from './segments.ts';
import { ToolMatcher } from './tool-matches.ts';

export interface Match {
  readonly threadId: string;
  readonly kind: Message['kind'] | 'tool';
  readonly at?: number;
  /** One line of the message, around the match. It is outside text, and not yet safe for a terminal. */
  readonly snippet: string;
}

export interface SearchOptions {
  readonly signal?: AbortSignal;
  /** By default, what users and the assistant said. */
  readonly kinds?: readonly Match['kind'][];
  /** At most this many matches of each thread, the earliest first. */
  readonly perThread?: number;
  /** Leaves out the prompts that nobody typed. */
  readonly isAutomatic?: (prompt: string) => boolean;
  /** Hears of a file that could not be read. The search goes on without it. */
  readonly onUnreadable?: (path: string, error: unknown) => void;
}

const BEFORE = 40;
const AFTER = 100;
const COMPACTED = /"type": ?"compacted"/;
const MESSAGE_TYPES = /"(message|user_message|agent_message|UserMessage|AgentMessage)"/;

/**
 * Finds text in messages and tool calls, in the order of `files`. Case is ignored, and any run of white space
 * matches any other. What a fork shares with its parent's file is found in the parent.
 */
export async function* searchRollouts(
  files: readonly { readonly threadId: string; readonly path: string }[],
  text: string,
  { signal, kinds = ['user', 'assistant'], perThread = Infinity, isAutomatic, onUnreadable }: SearchOptions = {},
): AsyncGenerator<Match> {
  const words = text.split(/\s+/).filter(Boolean);
  if (words.length === 0 || perThread < 1) return;
  const pattern = new RegExp(words.map(escapeRegExp).join('\\s+'), 'iu');
  const mayMatch = prefilter(text);
  for (const { threadId, path } of files) {
    signal?.throwIfAborted();
    try {
      let count = 0;
      for await (const match of matchesIn(path, pattern, mayMatch, { signal, kinds, isAutomatic })) {
        if (!kinds.includes(match.kind)) continue;
        yield { threadId, ...match };
        if (++count >= perThread) break;
      }
    } catch (error) {
      if (signal?.aborted || !(error instanceof Error) || !codeOf(error)) throw error;
      onUnreadable?.(path, error);
    }
  }
}

/** Looks at a line's bytes for the longest piece of the text that JSON and case leave alone, or for an escape. */
function prefilter(text: string): (line: Buffer) => boolean {
  const pieces = text.match(/[a-z\d]+|\p{Lo}+/giu) ?? [];
  const piece = pieces.filter((each) => /^(\w+|\p{Lo}+)$/u.test(each)).sort((a, b) => b.length - a.length)[0] ?? '';
  const bytes = new RegExp(`${escapeRegExp(Buffer.from(piece).toString('latin1'))}|\\\\u`, 'i');
  return (line) => bytes.test(line.toString('latin1'));
}

async function* matchesIn(
  path: string,
  pattern: RegExp,
  mayMatch: (line: Buffer) => boolean,
  { signal, kinds, isAutomatic }: SearchOptions,
) {
  for (const segment of await ownSegments(path, signal)) {
    // An answer is recorded as an event and again as the model's item. An equal answer in the same form is a new one.
    let unpaired: { text: string; type: string }[] = [];
    // What the model wrote with no event may be a compaction's summary, which only the next record of text tells.
    let held: Omit<Match, 'threadId'> | undefined;
    const tools = kinds?.includes('tool') ? new ToolMatcher(pattern, mayMatch) : undefined;
    const isCopy = copyMarker(segment);
    for await (const lines of readLines(segment.path, { end: segment.end, signal })) {
      for (const { bytes } of lines) {
        if (!bytes) continue;
        const start = startOfLine(bytes);
        if (isCopy?.(bytes, start)) continue;
        const isMessage = MESSAGE_TYPES.test(start);
        const inTool = tools?.match(bytes, start);
        if (held && COMPACTED.test(start)) held = undefined;
        if (held && (isMessage || inTool)) {
          yield held;
          held = undefined;
        }
        if (inTool) yield { kind: 'tool' as const, at: inTool.at, snippet: snippetOf(inTool.found) };
        let record = isMessage && mayMatch(bytes) ? parseRecord(bytes) : 'blank';
        if (typeof record !== 'string' && record.clipped && messageIn(record)) record = parseRecord(bytes, Infinity);
        if (typeof record === 'string') continue;
        const message = messageIn(record);
        const found = message && pattern.exec(message.text);
        if (!message || !found || (message.kind === 'user' && isAutomatic?.(message.text))) continue;
        const snippet = snippetOf(found);
        if (message.kind === 'assistant') {
          const { type } = record;
          const duplicate = unpaired.find((other) => other.type !== type && other.text === snippet);
          unpaired = duplicate
            ? unpaired.filter((other) => other !== duplicate)
            : [...unpaired.slice(-8), { text: snippet, type }];
          if (duplicate) continue;
        }
        const match = { kind: message.kind, at: record.at, snippet };
        if (record.type === 'response_item') held = match;
        else yield match;
      }
    }
    if (held) yield held;
  }
}

/** Tells, line after line, what a fork's file has copied from its parent. A copy with no dated turns counts as its own. */
function copyMarker(segment: Segment): ((line: Buffer, start: string) => boolean) | undefined {
  const { head } = segment;
  if (!hasUnmarkedReplay(head) && !head?.ownFromOrdinal) return undefined;
  let isCopy = false;
  return (line, start) => {
    const record = /"(task|turn)_started"/.test(start) ? parseRecord(line) : 'blank';
    if (typeof record !== 'string' && startsTurn(record))
      isCopy = isInherited(segment, record) || isOlderThan(stringOf(record.payload.turn_id), head?.id) === true;
    return isCopy;
  };
}

/** A thread's own files: a revert leaves what it keeps in the file before. */
async function ownSegments(path: string, signal?: AbortSignal): Promise<Segment[]> {
  const segments: Segment[] = [];
  let before: Segment | string | undefined = lastSegment(path);
  for (; typeof before === 'object' && !before.inherited; before = await segmentBefore(before, signal)) {
    segments.unshift(before);
  }
  return segments;
}

function snippetOf({ input: text, index, 0: matched }: RegExpExecArray): string {
  const [from, to] = [Math.max(0, index - BEFORE), index + matched.length + AFTER];
  const whole = text.slice(from, to).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${from > 0 ? '…' : ''}${oneLine(whole)}${to < text.length ? '…' : ''}`;
}
