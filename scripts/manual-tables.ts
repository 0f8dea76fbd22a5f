// The tables of the docs that come from tables in the code. Each sits between `<!-- table NAME -->` and `<!-- end -->`.
import { COMMANDS } from '../src/ui/chat/commands.ts';
import { type Binding, KEYS, keyLabel } from '../src/ui/keys.ts';

export const PAGES = ['CODEX-Y.md'];

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

const keyTable = (bindings: Record<string, Binding>) =>
  table(
    ['Keys', 'Action'],
    Object.values(bindings).map(({ keys, help }) => [keys.map((key) => `\`${keyLabel(key)}\``).join(', '), help]),
  );

const TABLES: Record<string, string> = {
  ...Object.fromEntries(Object.entries(KEYS).map(([scope, bindings]) => [`keys.${scope}`, keyTable(bindings)])),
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
