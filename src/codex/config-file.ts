import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { attempt, CodexyError, codeOf } from '../base/errors.ts';
import type { Fields } from '../base/fields.ts';
import { decodeText } from '../base/files.ts';

/** A home's own `config.toml`, without the layers that the engine adds. A missing file is an empty one. */
export function readConfig(home: string): Fields {
  const path = join(home, 'config.toml');
  try {
    return parse(decodeText(readFileSync(path), path), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return {};
    // Only the line's number, since the line may hold a key.
    if (error instanceof TomlError)
      throw new CodexyError('bad_config', `${path} is not valid TOML at line ${error.line}.`, 'Correct that line.');
    throw error;
  }
}

/** For a caller that goes on to the engine, which says what is wrong with its own file. */
export const peekConfig = (home: string): Fields => attempt(() => readConfig(home)) ?? {};
