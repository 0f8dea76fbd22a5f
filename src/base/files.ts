import { accessSync, constants, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { attempt, CodexyError, codeOf } from './errors.ts';
import { parseFields } from './fields.ts';

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Writes one of codexy's own records: private to the user, and either whole or not at all. */
export function writeRecord<Stored extends { formatVersion: number }>(path: string, record: Stored): void {
  makePrivateFolder(dirname(path));
  writeFileSync(path, `${JSON.stringify(record)}\n`, { mode: 0o600 });
}

/** The text of a person's file, without its BOM. `source` names the file in the error. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new CodexyError('not_utf8', `${source} is not UTF-8 text.`, 'Save it as UTF-8.', { cause });
  }
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) ?? false;
}

/** Gives the path back, or refuses it. */
export function needFolder(path: string, remedy = 'Check the path.'): string {
  if (!isFolder(path)) throw new CodexyError('no_folder', `${path} is not a folder.`, remedy);
  return path;
}

/** The names in a folder. One that is not there has none. */
export function listFolder(path: string): string[] {
  return isFolder(path) ? readdirSync(path) : [];
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Gives nothing past the limit, and stops reading there, so an endless input is refused too. */
export async function readUpTo(mostBytes: number, stream: AsyncIterable<Buffer>): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > mostBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A folder that is not there yet counts when it can be made. */
export function canWriteIn(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
    return isFolder(folder);
  } catch (error) {
    return codeOf(error) === 'ENOENT' && canWriteIn(dirname(folder));
  }
}

/** One of codexy's own records, unless it is missing, damaged or of another version. */
export function readRecord<Fields>(path: string, formatVersion = 1): Fields | undefined {
  const fields = parseFields(attempt(() => readFileSync(path, 'utf8')) ?? '');
  return fields?.formatVersion === formatVersion ? (fields as Fields) : undefined;
}
