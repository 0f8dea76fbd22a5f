import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { CodexyError, messageOf } from '../base/errors.ts';
import { isFields } from '../base/fields.ts';
import { decodeText, listFolder } from '../base/files.ts';
import { engineEnv, type Installation } from '../codex/installation.ts';
import type { ConfigTable } from '../codex/rpc/thread-settings.ts';
import type { PageFlags } from './chat-flags.ts';

type Value = ConfigTable[string];

const PROFILE_SUFFIX = '.config.toml';

/** The flags that change `config.toml`, as one table: the engine would apply separate keys in no fixed order. */
export async function configOf(flags: PageFlags, installation: Installation): Promise<ConfigTable> {
  const { profile, config = [], enable = [], disable = [], search } = flags;
  if (!installation.remote) await checkFeatures([...enable, ...disable], installation);
  return [
    profile === undefined ? {} : readProfile(installation.home, profile),
    ...config.map(override),
    ...enable.map((name) => ({ features: { [name]: true } })),
    ...disable.map((name) => ({ features: { [name]: false } })),
    search ? { web_search: 'live' } : {},
  ].reduce<ConfigTable>(merge, {});
}

const isTable = (value: Value): value is ConfigTable => isFields(value);

function merge(below: ConfigTable, above: ConfigTable): ConfigTable {
  const merged = Object.entries(above).map(([key, value]) => {
    const old = below[key];
    return [key, isTable(old) && isTable(value) ? merge(old, value) : value];
  });
  return { ...below, ...Object.fromEntries(merged) };
}

function override(text: string): ConfigTable {
  const [, key, value] = /^\s*([^=\s][^=]*?)\s*=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined)
    throw new CodexyError('usage', `-c cannot use "${text}".`, 'Write key=value, as in -c model_verbosity=low.');
  const names = key.match(/"[^"]*"|[^.]+/g)?.map((name) => name.replace(/^"(.*)"$/, '$1')) ?? [key];
  return names.reduceRight<Value>((inner, name) => ({ [name]: inner }), tomlValue(value.trim())) as ConfigTable;
}

/** As in Codex, what is not TOML is a string. */
function tomlValue(text: string): Value {
  try {
    return parse(`value = ${text}`).value as Value;
  } catch {
    return text;
  }
}

function readProfile(home: string, name: string): ConfigTable {
  const files = listFolder(home).filter((file) => file.endsWith(PROFILE_SUFFIX));
  const path = join(home, name + PROFILE_SUFFIX);
  if (!files.includes(name + PROFILE_SUFFIX)) {
    const names = files.map((file) => file.slice(0, -PROFILE_SUFFIX.length)).join(', ');
    throw new CodexyError(
      'usage',
      `There is no profile "${name}".`,
      `Create ${path}${names && `, or choose from ${names}`}.`,
    );
  }
  const text = decodeText(readFileSync(path), path);
  try {
    return parse(text) as ConfigTable;
  } catch (cause) {
    throw new CodexyError('bad_profile', `${path}: ${messageOf(cause).trim()}\n`, 'Correct the file.', { cause });
  }
}

/** The server passes over a feature that it does not know, but the engine's command line refuses it. */
async function checkFeatures(names: string[], installation: Installation): Promise<void> {
  if (names.length === 0) return;
  const [{ execa }, { findExecutable }] = await Promise.all([import('execa'), import('../codex/executable.ts')]);
  const { path } = await findExecutable(installation);
  const list = (flags: string[]) =>
    execa(path, ['features', 'list', ...flags], { env: engineEnv(installation), extendEnv: false, reject: false });
  const unknown = /Unknown feature flag: (.*)/.exec((await list(names.map((name) => `--enable=${name}`))).stderr)?.[1];
  if (unknown === undefined) return;
  const rows = (await list([])).stdout.split('\n').filter((row) => !/ (removed|deprecated) /.test(row));
  const choices = rows.map((row) => row.split(' ')[0]).join(', ');
  throw new CodexyError('usage', `Codex has no feature "${unknown}".`, `Choose from ${choices}.`);
}
