// How a home signs in, from its files alone: the engine writes in its home whatever it is asked.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../base/errors.ts';
import { type Fields, fieldsOf, stringOf } from '../base/fields.ts';

export type SignIn =
  | { readonly kind: 'variable'; readonly provider: string; readonly variable: string }
  | { readonly kind: 'needless'; readonly provider: string }
  | { readonly kind: 'unreadable'; readonly path: string }
  | { readonly kind: 'keyring' | 'chatgpt' | 'apiKey' | 'other' | 'none' };

export function readSignIn(home: string, config: Fields): SignIn {
  const provider = stringOf(config.model_provider) ?? 'openai';
  const settings = fieldsOf(fieldsOf(config.model_providers)[provider]);
  const variable = stringOf(settings.env_key);
  if (variable) return { kind: 'variable', provider, variable };
  if (provider !== 'openai' && !settings.requires_openai_auth) return { kind: 'needless', provider };
  const store = stringOf(config.cli_auth_credentials_store);
  const path = join(home, 'auth.json');
  if (store === 'keyring' || (store === 'auto' && !existsSync(path))) return { kind: 'keyring' };
  if (!existsSync(path)) return { kind: 'none' };
  // The parser's message would quote the file.
  const stored = attempt(() => fieldsOf(JSON.parse(readFileSync(path, 'utf8'))));
  if (!stored) return { kind: 'unreadable', path };
  return { kind: stored.tokens ? 'chatgpt' : stored.OPENAI_API_KEY ? 'apiKey' : stored.auth_mode ? 'other' : 'none' };
}
