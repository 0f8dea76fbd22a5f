// V8's bytecode for the program. V8 does not check what it is given, so a checksum covers it and what it was made for.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { attempt } from './errors.ts';
import { codexyHome, type Env } from './paths.ts';

const SUM_BYTES = 4;

const codePath = (env: Env) => join(codexyHome(env), 'cache', 'program.bin');
const checksum = (build: string, code: Buffer) => crc32(code, crc32(`${build} ${process.version} ${process.arch}`));

/** Gives nothing when the file is missing, torn or damaged, or comes from another build or another Node. */
export function readCode(env: Env, build: string): Buffer | undefined {
  return attempt(() => {
    const file = readFileSync(codePath(env));
    const code = file.subarray(0, -SUM_BYTES);
    return file.readUInt32LE(code.length) === checksum(build, code) ? code : undefined;
  });
}

export function saveCode(env: Env, build: string, code: Buffer): void {
  try {
    const sum = Buffer.alloc(SUM_BYTES);
    sum.writeUInt32LE(checksum(build, code));
    // This is not worth making a home for.
    if (!existsSync(codexyHome(env))) return;
    mkdirSync(dirname(codePath(env)), { recursive: true, mode: 0o700 });
    writeFileSync(codePath(env), Buffer.concat([code, sum]), { mode: 0o600 });
  } catch {
    // A read-only or full disk only costs speed.
  }
}
