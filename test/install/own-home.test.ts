import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { ownHome } from '../../src/base/paths.ts';
import { homeChoice, makeOwnHome } from '../../src/setup/install/install.ts';
import { makeScratch } from '../support/scratch.ts';

function userWith(config) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const [env, original] = [{ HOME: scratch.path }, join(scratch.path, '.codex')];
  mkdirSync(original);
  writeFileSync(join(original, 'config.toml'), config);
  return { env, original, copy: join(ownHome(env), 'config.toml') };
}

const CONFIG = `# experimental_bearer_token = "hush"
sqlite_home = "/db"
model_instructions_file = "my notes.md"
model_context_window = 1000
model_providers.a = { experimental_bearer_token = "hush", env_key = "A_KEY", query_params = { api-key = "hush" } }
[mcp_servers.git]
args = ["--token", "visible"]
startup_timeout_sec = 2.5
env = { GITHUB_TOKEN = "hush", PATH = "/bin", DB_PASS = """
hush""" }
[mcp_servers.web]
url = "https://example.com/mcp"
bearer_token_env_var = "WEB_TOKEN"
env_http_headers.X-Key = "WEB_KEY"
http_headers."Authorization" = "Bearer hush"
`;

test('the copy of config.toml has no credentials, however they are written, and each key is named', () => {
  const { env, original, copy } = userWith(`\uFEFF${CONFIG.replaceAll('\n', '\r\n')}`);
  const [, leftOut, doubtful] = makeOwnHome(env).map((lines) => lines.split('\n  ').slice(1));
  expect(leftOut).toEqual([
    'sqlite_home',
    'model_providers.a.experimental_bearer_token',
    'model_providers.a.query_params.api-key',
    'mcp_servers.git.env.GITHUB_TOKEN',
    'mcp_servers.git.env.DB_PASS',
    'mcp_servers.web.http_headers.Authorization',
  ]);
  expect(doubtful).toEqual(['mcp_servers.git.args', 'mcp_servers.git.env.PATH']);
  const text = readFileSync(copy, 'utf8');
  expect(text).not.toContain('hush');
  expect(parse(text)).toEqual({
    model_instructions_file: join(original, 'my notes.md'),
    model_context_window: 1000,
    model_providers: { a: { env_key: 'A_KEY', query_params: {} } },
    mcp_servers: {
      git: { args: ['--token', 'visible'], startup_timeout_sec: 2.5, env: { PATH: '/bin' } },
      web: {
        url: 'https://example.com/mcp',
        bearer_token_env_var: 'WEB_TOKEN',
        env_http_headers: { 'X-Key': 'WEB_KEY' },
        http_headers: {},
      },
    },
  });
  expect(statSync(copy).mode & 0o777).toBe(0o600);
});

test('a credential is left out under a name that only hints at it, or under any name when its value shows it', () => {
  const { env, copy } = userWith(`
model_providers.a = { api_key = "hush", env_key = "sk-hush0123456789abcdef", env_http_headers.token = "A_TOKEN" }
[mcp_servers.all.env]
GITHUB_TOKEN_WORK = "hush"
SECRET_KEY_BASE = "hush"
MYSQL_PWD = "hush"
DATABASE_URL = "postgres://ada:hush@localhost/db"
OPENAPI_MCP_HEADERS = '{"Authorization": "Bearer hush"}'
GH = "ghp_hush0123456789abcdef"
TOKEN_CACHE_DIR = "/cache"
MAX_TOKENS = "9"
REMOTE = "ssh://git@localhost:22/a"
[[hooks.Stop]]
hooks = [{ type = "command", command = "notify --token visible" }]
`);
  const [, , doubtful] = makeOwnHome(env);
  expect(doubtful).toContain('hooks.Stop[0].hooks[0].command');
  expect(parse(readFileSync(copy, 'utf8'))).toEqual({
    model_providers: { a: { env_http_headers: { token: 'A_TOKEN' } } },
    mcp_servers: { all: { env: { TOKEN_CACHE_DIR: '/cache', MAX_TOKENS: '9', REMOTE: 'ssh://git@localhost:22/a' } } },
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'notify --token visible' }] }] },
  });
});

test('a config.toml that is not TOML is refused by its line, which is not quoted', () => {
  const { env } = userWith('model = "a"\nbearer_token = hush\n');
  expect(() => makeOwnHome(env)).toThrow(/config\.toml is not valid TOML at line 2\. Correct that line\.$/);
});

test.for([
  ['/u/.codex', {}, /is shared with.*same threads.*--separate$/s],
  ['/work', { CODEX_HOME: '/work' }, /is shared with/],
  ['/u/.codex-y/codex', {}, /is separate from.*\/u\/\.codex: neither sees.*--shared$/s],
  ['/chosen', {}, /is separate from.*remove codexHome from \/u\/\.codex-y\/settings\.toml/s],
])('setup says what the home %s means, and how to switch', ([home, env, said]) => {
  expect(homeChoice(home, { HOME: '/u', ...env }).join('\n')).toMatch(said);
});
