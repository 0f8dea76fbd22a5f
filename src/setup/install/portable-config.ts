import { resolve } from 'node:path';

/** Tables whose keys the user chooses, and whose values go to a program or a server. */
const OPEN_TABLE = /^(env|set|headers|http_headers|query_params)$/;
const SECRET_NAME = /(key|token|secret|password|passwd|authorization|cookie|credentials?|(^|[-_])(auth|pass|pat))$/i;
const CREDENTIAL = /^((experimental_)?bearer_token|client_secret)$/;
/** A server cannot start without these, so they are copied even where they seem to hold a secret. */
const ADDRESS = /^(args|command|endpoint|(base_)?url)$/;
const SECRET_HINT = /key|token|secret|password|bearer|:\/\/[^/]*@/i;
/** Codex resolves these against the folder of `config.toml`. */
const FILE = /^(\w+_file|model_catalog_json)$/;

type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table => Object.prototype.toString.call(value) === '[object Object]';

/** The `config` of `home`, for another home. `leftOut` and `doubtful` are dotted keys. */
export function portableConfig(config: Table, home: string) {
  const leftOut: string[] = [];
  const doubtful: string[] = [];
  const carry = (table: Table, path: readonly string[]): Table => {
    const isOpen = OPEN_TABLE.test(path.at(-1) ?? '');
    const entries = Object.entries(table).flatMap(([key, value]) => {
      const name = [...path, key].join('.');
      if (isTable(value)) return [[key, carry(value, [...path, key])]];
      // With the same sqlite_home, both homes would share one thread database.
      if (isOpen ? SECRET_NAME.test(key) : CREDENTIAL.test(key) || key === 'sqlite_home') {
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
