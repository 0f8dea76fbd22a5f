import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Gives a home a made-up ChatGPT account. */
export function signIn(home) {
  const claims = {
    exp: 4e9,
    email: 'a@example.com',
    'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'a' },
  };
  const token = [{ alg: 'none' }, claims, {}].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'));
  const tokens = { id_token: token.join('.'), access_token: token.join('.'), refresh_token: '', account_id: 'a' };
  writeFileSync(
    join(home, 'auth.json'),
    JSON.stringify({ auth_mode: 'chatgptAuthTokens', tokens, last_refresh: new Date() }),
  );
}
