import { open, stat } from 'node:fs/promises';
import { setImmediate as breathe } from 'node:timers/promises';
import { Decompress } from 'fzstd';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { isCompressed } from './files.ts';

export interface Line {
  /** Missing where the line is over the limit. */
  readonly bytes?: Buffer;
  readonly offset: number;
  /** Where the next line starts. */
  readonly end: number;
  /** It has no line feed, so its writer may not be done with it. */
  readonly open?: boolean;
}

export interface Range {
  readonly start?: number;
  readonly end?: number;
  readonly signal?: AbortSignal;
  /** Hears how far into the file on disk the reading has come. */
  readonly onRead?: (position: number) => void;
}

const LINE_LIMIT = 64 * 1024 * 1024;
const CHUNK = 256 * 1024;
/** Zstd can expand a thousandfold and more, so it is fed little at a time. */
const ZSTD_FEED = 1024;
const LF = 10;

/** The lines of a plain or compressed file, in batches. Only LF ends a line: U+2028 is text. */
export async function* readLines(path: string, range: Range = {}): AsyncGenerator<Line[]> {
  let offset = range.start ?? 0;
  let parts: Buffer[] = [];
  let length = 0;
  const add = (part: Buffer) => {
    length += part.length;
    if (length > LINE_LIMIT) parts = [];
    else parts.push(part);
  };
  const take = (isOpen: boolean): Line => {
    const bytes = length > LINE_LIMIT ? undefined : parts.length === 1 ? parts[0] : Buffer.concat(parts);
    const line = { bytes, offset, end: offset + length + (isOpen ? 0 : 1), open: isOpen };
    [offset, parts, length] = [line.end, [], 0];
    return line;
  };
  for await (const chunk of isCompressed(path) ? expandedChunks(path, range) : chunks(path, range)) {
    const lines: Line[] = [];
    let from = 0;
    for (let at = chunk.indexOf(LF); at >= 0; at = chunk.indexOf(LF, from)) {
      add(chunk.subarray(from, at));
      lines.push(take(false));
      from = at + 1;
    }
    if (from < chunk.length) add(chunk.subarray(from));
    yield lines;
  }
  if (length > 0) yield [take(true)];
}

/** The lines that lie within `bytes` of `end`, or of the file's end. A longer last line is given all the same. */
export async function linesBefore(path: string, bytes: number, { end, signal }: Range): Promise<Line[]> {
  if (isCompressed(path)) {
    let kept: Line[] = [];
    for await (const lines of readLines(path, { end, signal })) {
      const last = lines.at(-1);
      if (last) kept = kept.concat(lines).filter((line) => line === last || line.offset >= last.end - bytes);
    }
    return kept;
  }
  const stop = Math.min(end ?? Infinity, (await stat(path)).size);
  const start = Math.max(0, stop - bytes - 1);
  const lines = (await allLines(path, { start, end: stop, signal })).slice(start > 0 ? 1 : 0);
  if (lines.length > 0 || start === 0) return lines;
  return allLines(path, { start: await lineStart(path, start, signal), end: stop, signal });
}

async function allLines(path: string, range: Range): Promise<Line[]> {
  const batches: Line[][] = [];
  for await (const lines of readLines(path, range)) batches.push(lines);
  return batches.flat();
}

async function lineStart(path: string, inside: number, signal?: AbortSignal): Promise<number> {
  for (let end = inside; end > 0; end -= CHUNK) {
    const start = Math.max(0, end - CHUNK);
    for await (const chunk of chunks(path, { start, end, signal })) {
      const at = chunk.lastIndexOf(LF);
      if (at >= 0) return start + at + 1;
    }
  }
  return 0;
}

async function* chunks(path: string, { start = 0, end = Infinity, signal, onRead }: Range): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const stop = Math.min(end, (await file.stat()).size);
    for (let position = start; position < stop; ) {
      signal?.throwIfAborted();
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK, stop - position));
      const { bytesRead } = await file.read(chunk, 0, chunk.length, position);
      if (bytesRead === 0) return;
      position += bytesRead;
      onRead?.(position);
      yield chunk.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function* expandedChunks(path: string, range: Range): AsyncGenerator<Buffer> {
  const { start = 0, end = Infinity, signal, onRead } = range;
  const blocks: Buffer[] = [];
  const zstd = new Decompress((block) => blocks.push(Buffer.from(block)));
  const feed = (bytes: Uint8Array, isLast = false) => {
    try {
      zstd.push(bytes, isLast);
    } catch (cause) {
      const problem = `${path} cannot be expanded: ${messageOf(cause)}.`;
      throw new CodexyError('rollout_damaged', problem, 'Restore it from a backup.', { cause });
    }
  };
  let position = 0;
  for await (const chunk of chunks(path, { signal, onRead })) {
    for (let at = 0; at < chunk.length; at += ZSTD_FEED) {
      feed(chunk.subarray(at, at + ZSTD_FEED));
      for (const block of blocks.splice(0)) {
        yield block.subarray(Math.max(0, start - position), end - position);
        position += block.length;
        if (position >= end) return;
        await breathe();
        signal?.throwIfAborted();
      }
    }
  }
  feed(new Uint8Array(), true);
}
