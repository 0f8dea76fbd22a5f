// From what a message names to the bytes of a picture. Every failure is an error whose message is the label's reason.
import { constants } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { codeOf, messageOf } from './errors.ts';
import { type Env, resolvePath } from './paths.ts';

const MAX_BYTES = 64 << 20;
const TOO_LARGE = 'larger than 64 MiB';
const IRREGULAR = 'not a regular file';
const MISSING = 'no such file';
const REASONS: Record<string, string> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  ENAMETOOLONG: MISSING,
  ERR_INVALID_ARG_VALUE: MISSING,
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ELOOP: 'its links form a loop',
};

export const reasonOf = (error: unknown) => REASONS[codeOf(error) ?? ''] ?? messageOf(error);

export const isInline = (source: string) => /^data:/i.test(source);

export interface Found {
  readonly path?: string;
  /** Changes when the content does. */
  readonly version: string;
  read(): Promise<Buffer>;
}

/** The files that a source may mean, the likeliest first. A percent sign may be an escape or a part of the name. */
export function pathsOf(source: string, folder: string | undefined, env: Env): string[] {
  if (/^file:/i.test(source)) {
    try {
      return [fileURLToPath(source)];
    } catch {
      return [];
    }
  }
  if (/^(?:[a-z][a-z\d+.-]*:)?\/\//i.test(source) || isInline(source)) return [];
  if (folder === undefined && !isAbsolute(source) && !source.startsWith('~/')) return [];
  return [...new Set([percentDecoded(source), source])].map((path) => resolvePath(path, env, folder));
}

export async function findFile([path = '', ...others]: readonly string[]): Promise<Found> {
  try {
    // Before it is opened, since opening a device can have an effect.
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error(IRREGULAR);
    if (stats.size > MAX_BYTES) throw new Error(TOO_LARGE);
    return { path, version: `${stats.ino} ${stats.size} ${stats.ctimeMs}`, read: () => readRegular(path) };
  } catch (error) {
    if (others.length > 0 && reasonOf(error) === MISSING) return findFile(others);
    throw error;
  }
}

/** The file may have been replaced since it was looked at. */
async function readRegular(path: string): Promise<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error(IRREGULAR);
    if (stats.size > MAX_BYTES) throw new Error(TOO_LARGE);
    return stats.size === 0 ? Buffer.alloc(0) : await file.readFile();
  } finally {
    await file.close();
  }
}

export function findInline(url: string): Found {
  const comma = url.indexOf(',');
  const base64 = /;base64$/i.test(url.slice(0, comma));
  const body = url.slice(comma + 1);
  if (Buffer.byteLength(body, base64 ? 'base64' : 'latin1') > MAX_BYTES) throw new Error(TOO_LARGE);
  return { version: '', read: async () => (base64 ? Buffer.from(body, 'base64') : Buffer.from(percentDecoded(body))) };
}
