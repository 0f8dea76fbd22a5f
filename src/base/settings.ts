import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CodexyError, codeOf, messageOf } from './errors.ts';
import { decodeText } from './files.ts';
import { codexyHome, type Env } from './paths.ts';
import type { Settings } from './settings-schema.ts';

export function settingsPath(env: Env): string {
  return join(codexyHome(env), 'settings.toml');
}

/** Reads `settings.toml`. Most people have none, so the parser and the schema are loaded only when there is one. */
export async function loadSettings(env: Env): Promise<Settings> {
  const path = settingsPath(env);
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return {};
    throw new CodexyError(
      'bad_settings',
      `Cannot read ${path} (${messageOf(error)}).`,
      'Make it readable, or remove it.',
    );
  }
  return (await import('./settings-schema.ts')).parseSettings(decodeText(bytes, path), path);
}
