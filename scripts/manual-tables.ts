// The tables of the docs that come from tables in the code. Each sits between `<!-- table NAME -->` and `<!-- end -->`.
import * as z from 'zod';
import type { Operation } from '../src/bridge/operations/operation.ts';
import { OPERATIONS } from '../src/bridge/operations/table.ts';
import { COMMANDS } from '../src/ui/chat/commands/table.ts';
import { type Binding, KEYS, keyLabel } from '../src/ui/keys.ts';

export const PAGES = ['CODEX-Y.md', 'docs/bridge.md'];

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

const keyTable = (bindings: Record<string, Binding>) =>
  table(
    ['Keys', 'Action'],
    Object.values(bindings).map(({ keys, help }) => [keys.map((key) => `\`${keyLabel(key)}\``).join(', '), help]),
  );

const operations = Object.entries<Operation>(OPERATIONS);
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
  ...Object.fromEntries(Object.entries(KEYS).map(([scope, bindings]) => [`keys.${scope}`, keyTable(bindings)])),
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
    ['Command', 'Action'],
    COMMANDS.map(({ name, help }) => [`\`/${name}\``, help]),
  ),
};

export function withCurrentTables(page: string): string {
  return page.replace(/<!-- table (\S+) -->\n.*?<!-- end -->/gs, (_, name: string) => {
    if (!TABLES[name]) throw new Error(`There is no table ${name}. Choose from: ${Object.keys(TABLES).join(', ')}.`);
    return `<!-- table ${name} -->\n${TABLES[name]}\n<!-- end -->`;
  });
}
