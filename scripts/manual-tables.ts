// The tables of the docs that come from tables in the code. Each sits between `<!-- table NAME -->` and `<!-- end -->`.

import * as z from 'zod';
import { publicOperations } from '../src/bridge/dispatch.ts';
import type { Operation } from '../src/bridge/operations/operation.ts';
import { KEYS } from '../src/ui/keys.ts';
import { type Command, keyLabel, WINDOW } from '../src/ui/kit/commands.ts';

export const PAGES = ['docs/keys.md', 'docs/bridge.md'];

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

const keyTable = (place: string, commands: Record<string, Pick<Command, 'keys' | 'help' | 'keyHelp'>>) =>
  table(
    ['Keys', 'Action', 'Name'],
    Object.entries(commands).flatMap(([name, { keys, help, keyHelp = help }]) =>
      keys?.length
        ? [[keys.map((key) => code(keyLabel(key))).join(', '), keyHelp, code(place && `${place}.${name}`)]]
        : [],
    ),
  );

const operations = Object.entries(await publicOperations());
const code = (text: string | undefined) => (text ? `\`${text}\`` : '');

function argumentRows({ command, input }: Operation): string[][] {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([name, field], index) => [
    index === 0 ? code(command) : '',
    code(name),
    required.includes(name) ? 'required' : code(JSON.stringify(field.default)),
    field.description ?? '',
  ]);
}

/** The names in a result, with those of a nested record in brackets. */
function fieldNames(schema: z.core.JSONSchema.JSONSchema): string {
  const { properties, items, anyOf } = schema;
  if (items) return `[${fieldNames(items as typeof schema)}]`;
  if (anyOf) return anyOf.map(fieldNames).join('');
  const named = Object.entries(properties ?? {}).map(([name, field]) =>
    [name, fieldNames(field as typeof schema)].filter(Boolean).join(': '),
  );
  return properties ? `{${named.join(', ')}}` : '';
}

const TABLES: Record<string, string> = {
  ...Object.fromEntries(Object.entries(KEYS).map(([scope, bindings]) => [`keys.${scope}`, keyTable(scope, bindings)])),
  'keys.window': keyTable('', WINDOW),
  operations: table(
    ['Command', 'MCP tool', 'Function', 'Does'],
    operations.map(([name, { command, tool, summary }]) => [code(command), code(tool), code(name), summary]),
  ),
  arguments: table(
    ['Operation', 'Argument', 'Default', 'Meaning'],
    operations.flatMap(([, row]) => argumentRows(row)),
  ),
  results: table(
    ['Operation', 'Fields'],
    operations.map(([, { command, output }]) => [code(command), code(fieldNames(z.toJSONSchema(output)))]),
  ),
  commands: table(
    ['Command', 'Action', 'Name'],
    Object.entries(KEYS.chat).flatMap(([name, { slash, help }]) =>
      slash ? [[code(`/${slash}`), help, code(`chat.${name}`)]] : [],
    ),
  ),
};

export function withCurrentTables(page: string): string {
  return page.replace(/<!-- table (\S+) -->\n.*?<!-- end -->/gs, (_, name: string) => {
    if (!TABLES[name]) throw new Error(`There is no table ${name}. Choose from: ${Object.keys(TABLES).join(', ')}.`);
    return `<!-- table ${name} -->\n${TABLES[name]}\n<!-- end -->`;
  });
}
