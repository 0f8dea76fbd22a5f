import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { writeFileSync } from 'atomically';
import { parse } from 'smol-toml';
import { CodexyError } from '../../base/errors.ts';
import { decodeText } from '../../base/files.ts';
import type { Env } from '../../base/paths.ts';
import { settingsPath } from '../../base/settings.ts';

/** `undefined` removes a setting. */
export type SettingChanges = Partial<Record<'codexHome' | 'executable', string | undefined>>;

const STRING = String.raw`(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')`;

export function editSettings(changes: SettingChanges, env: Env): void {
  const path = settingsPath(env);
  const before = existsSync(path) ? decodeText(readFileSync(path), path) : '';
  const after = Object.entries(changes).reduce((text, [key, value]) => withSetting(text, key, value), before);
  if (after !== before) writeFileSync(path, after, before ? {} : { mode: 0o600 });
}

/** Changes one top-level string. It edits the text, because a TOML writer would drop the comments. */
export function withSetting(text: string, key: string, value: string | undefined): string {
  const assignment = value === undefined ? '' : `${key} = ${JSON.stringify(value)}`;
  const lines = new RegExp(String.raw`^[ \t]*["']?${key}["']?[ \t]*=[ \t]*${STRING}(\r?\n)?`, 'gm');
  const inPlace = [...text.matchAll(lines)].map(
    ({ 0: line, 1: ending = '', index }) =>
      text.slice(0, index) + (assignment && assignment + ending) + text.slice(index + line.length),
  );
  const atTop = assignment + (text.includes('\r\n') ? '\r\n' : '\n') + text;
  const wanted = { ...parse(text), [key]: value };
  const edited = [text, ...inPlace, atTop].find((candidate) => means(candidate, key, wanted));
  if (edited !== undefined) return edited;
  const problem = `The installer cannot change ${key} in settings.toml.`;
  throw new CodexyError('bad_settings', problem, `Write it on one line, as ${key} = "PATH".`);
}

function means(text: string, key: string, wanted: object): boolean {
  try {
    return isDeepStrictEqual({ [key]: undefined, ...parse(text) }, wanted);
  } catch {
    return false;
  }
}
