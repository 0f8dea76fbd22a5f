import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseFields } from '../../../base/fields.ts';
import { listFolder, makePrivateFolder } from '../../../base/files.ts';
import { codexyHome, type Env } from '../../../base/paths.ts';

const FILE_BYTES = 1024 * 1024;
const FILES_KEPT = 4;
/** A longer entry lasts only as long as its window. */
const LONGEST_STORED = 2 * FILE_BYTES;

/**
 * What was sent or cleared, in all windows. A record is one line, appended to the highest of some numbered files. A full
 * file is never rewritten or renamed, only dropped once it is the oldest, so windows need no lock.
 */
export class History {
  readonly #folder: string;
  readonly #own: string[] = [];

  constructor(env: Env) {
    this.#folder = join(codexyHome(env), 'history');
  }

  /** Says whether the text is safe on disk. */
  add(text: string): boolean {
    if (!text.trim()) return true;
    this.#own.push(text);
    if (text.length > LONGEST_STORED) return false;
    try {
      makePrivateFolder(this.#folder);
      const numbers = this.#numbers();
      const last = numbers.at(-1) ?? 1;
      const isFull = (statSync(this.#path(last), { throwIfNoEntry: false })?.size ?? 0) >= FILE_BYTES;
      const current = isFull ? last + 1 : last;
      // The line feed comes first, so a line that a crash cut short does not spoil this one.
      appendFileSync(this.#path(current), `\n${JSON.stringify({ formatVersion: 1, text })}`, { mode: 0o600 });
      for (const old of numbers) if (old <= current - FILES_KEPT) rmSync(this.#path(old), { force: true });
      return true;
    } catch {
      return false;
    }
  }

  /** Each text once, newest first, and this window's before any other's. */
  entries(): string[] {
    return [...new Set([...this.#stored(), ...this.#own].reverse())];
  }

  #stored(): string[] {
    const texts: string[] = [];
    try {
      for (const number of this.#numbers().reverse())
        texts.unshift(...readFileSync(this.#path(number), 'utf8').split('\n').flatMap(textOf));
    } catch {
      // Another window may just have dropped the oldest file.
    }
    return texts;
  }

  #numbers(): number[] {
    return listFolder(this.#folder)
      .filter((name) => /^[1-9]\d*\.jsonl$/.test(name))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => a - b);
  }

  #path(number: number): string {
    return join(this.#folder, `${number}.jsonl`);
  }
}

function textOf(line: string): string[] {
  const { formatVersion, text } = parseFields(line) ?? {};
  return formatVersion === 1 && typeof text === 'string' ? [text] : [];
}
