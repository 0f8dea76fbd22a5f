import { fieldsOf, stringOf } from '../base/fields.ts';
import type { Env } from '../base/paths.ts';
import { peekConfig } from './config-file.ts';
import { engineEnv, type Installation } from './installation.ts';

const ALLOWED = `HOME USER LOGNAME SHELL PATH PATHEXT LANG LC_ALL TEMP TMP TMPDIR
  XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME
  SystemRoot ComSpec WINDIR OS USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
  PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE CODEX_HOME`.split(/\s+/);
const OPENAI_KEYS = ['OPENAI_API_KEY', 'CODEX_API_KEY'];

/** The environment of a headless turn. The caller's keys and proxies stay behind, unless the `env` setting has them. */
export function execEnv(installation: Installation): Env {
  const env = engineEnv(installation);
  const allowed = Object.fromEntries(ALLOWED.map((name) => [name, env[name]]));
  return { ...allowed, NO_COLOR: '1', TERM: 'dumb', ...installation.settings.env };
}

/** Holds the commands of a turn in the shared server to the same variables, unless the user has a list of their own. */
export function commandEnvPolicy({ home, settings }: Installation) {
  const own = fieldsOf(peekConfig(home).shell_environment_policy);
  const set = { ...settings.env };
  const names = [...ALLOWED, 'CODEX_THREAD_ID', ...Object.keys({ ...fieldsOf(own.set), ...set })];
  return { set, ...(!own.include_only && { include_only: names }) };
}

/** OpenAI's keys that the caller has and a headless turn lacks. Unlike a provider's `env_key`, no error names them. */
export function withheldKeys(installation: Installation): string[] {
  const passed = execEnv(installation);
  return OPENAI_KEYS.filter((name) => installation.env[name] && !passed[name]);
}

/** The keys whose absence explains a turn's error. */
export function keysBehind(error: string, withheld: readonly string[]): readonly string[] {
  const missing = /Missing environment variable: `([^`]+)`/.exec(error)?.[1];
  if (missing) return [missing];
  return /\b401\b|unauthorized|api.key|not (logged|signed) in/i.test(error) ? withheld : [];
}

/** The provider that a turn uses: `preferred` while config.toml declares it, else the configured one. */
export function providerOf(home: string, preferred?: string | null): { override?: string; envKey?: string } {
  const config = peekConfig(home);
  const providers = fieldsOf(config.model_providers);
  const override = preferred && Object.hasOwn(providers, preferred) ? preferred : undefined;
  return { override, envKey: stringOf(fieldsOf(providers[override ?? stringOf(config.model_provider) ?? '']).env_key) };
}
