import { resolve } from 'node:path';

/** Tables whose keys the user chooses, and whose values go to a program or a server. */
const OPEN_TABLE = /^(env|set|headers|http_headers|query_params)$/;
const SECRET_NAME = /(key|token|secret|passw(or)?d|authorization|cookie|credentials?|(^|[-_])(auth|pass|pat|pwd))$/i;
/** Such as `GITHUB_TOKEN_2` or `SECRET_KEY_BASE`, but not `TOKEN_FILE`. */
const SECRET_WORD = /(^|[-_])(api[-_]?keys?|token|secrets?|password)($|[-_])(?!(.*[-_])?(file|path|dir|url|limit)$)/i;
/** A password in a URL, or a header inside a variable. */
const HELD_SECRET = /:\/\/[^/\s:]*:[^/\s]+@|\bBearer \S/;
/** Codex reads only some of these, but people write the others too. */
const CREDENTIAL = /^((experimental_)?bearer_token|client_secret|api_key|token|password)$/i;
/** OpenAI's, GitHub's, GitLab's and Slack's keys, wherever one was pasted. */
const KNOWN_KEY = /^(sk-|gh[opsu]_|github_pat_|glpat-|xox[a-z]-)[\w-]{16,}$/;
/** A server cannot start without these, so they are copied even where they seem to hold a secret. */
const ADDRESS = /^(args|command|endpoint|(base_)?url)$/;
const SECRET_HINT = /key|token|secret|password|bearer|:\/\/[^/]*@/i;
/** Codex resolves these against the folder of `config.toml`. */
const FILE = /^(\w+_file|model_catalog_json)$/;

type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table => Object.prototype.toString.call(value) === '[object Object]';

function isSecret(table: string, key: string, value: unknown): boolean {
  if (KNOWN_KEY.test(String(value))) return true;
  if (OPEN_TABLE.test(table)) return SECRET_NAME.test(key) || SECRET_WORD.test(key) || HELD_SECRET.test(String(value));
  // That table's values are the names of variables.
  return table !== 'env_http_headers' && CREDENTIAL.test(key);
}

/** The `config` of `home`, for another home. `leftOut` and `doubtful` are dotted keys. */
export function portableConfig(config: Table, home: string) {
  const leftOut: string[] = [];
  const doubtful: string[] = [];
  const carry = (table: Table, path: readonly string[]): Table => {
    const tableName = path.at(-1) ?? '';
    const isOpen = OPEN_TABLE.test(tableName);
    const entries = Object.entries(table).flatMap(([key, value]) => {
      const name = [...path, key].join('.');
      if (isTable(value)) return [[key, carry(value, [...path, key])]];
      if (Array.isArray(value) && value.every(isTable))
        return [[key, value.map((item, index) => carry(item, [...path, `${key}[${index}]`]))]];
      // With the same sqlite_home, both homes would share one thread database.
      if (isSecret(tableName, key, value) || key === 'sqlite_home') {
        leftOut.push(name);
        return [];
      }
      if (isOpen || (ADDRESS.test(key) && SECRET_HINT.test(String(value)))) doubtful.push(name);
      const isRelative = !isOpen && FILE.test(key) && typeof value === 'string' && /^[^/~]/.test(value);
      return [[key, isRelative ? resolve(home, value) : value]];
    });
    return Object.fromEntries(entries);
  };
  return { config: carry(config, []), leftOut, doubtful };
}
