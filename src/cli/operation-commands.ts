import { type Command, Option } from 'commander';
import * as z from 'zod';
import { Bridge } from '../bridge/bridge.ts';
import { dispatch, type Operation } from '../bridge/operations/operation.ts';
import { OPERATIONS } from '../bridge/operations/table.ts';
import { safeText } from '../terminal/safe-text.ts';

type Field = z.core.JSONSchema.JSONSchema;

/** The summaries of the commands that only hold others. */
const GROUPS: Record<string, string> = { bin: 'the 30-day recycle bin: list, put, restore, delete' };

/** Adds a command for each operation, with its flags and help taken from the operation's schema. */
export function addOperationCommands(program: Command): void {
  for (const row of Object.values<Operation>(OPERATIONS)) {
    const { properties = {}, required = [] } = z.toJSONSchema(row.input, { io: 'input' });
    const fields = properties as Record<string, Field>;
    const positionals = row.positionals ?? [];
    const command = commandAt(program, row.command.split(' ')).description(row.summary);
    for (const name of positionals) {
      command.argument(required.includes(name) ? `<${name}>` : `[${name}]`, fields[name]?.description);
    }
    for (const [name, field] of Object.entries(fields)) {
      if (!positionals.includes(name)) command.addOption(flagFor(name, field));
    }
    command.option('--json', 'print one JSON object').action(async () => {
      const { json, ...flags } = command.opts();
      const given = Object.fromEntries(command.args.map((value, index) => [positionals[index], value]));
      const output = await dispatch(await Bridge.open(program.opts()), row, { ...flags, ...given });
      process.stdout.write(`${json ? JSON.stringify(output) : safeText(row.text(output))}\n`);
    });
  }
}

function commandAt(parent: Command, [word, ...rest]: string[]): Command {
  if (!word) return parent;
  const known = parent.commands.find((command) => command.name() === word);
  return commandAt(known ?? parent.command(word).description(GROUPS[word] ?? ''), rest);
}

function flagFor(name: string, { type, description = '', default: fallback }: Field): Option {
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const help = fallback === undefined || type === 'boolean' ? description : `${description} (default: ${fallback})`;
  if (type === 'boolean') return new Option(flag, help);
  if (type === 'number')
    return new Option(`${flag} <number>`, help).argParser((text) => (text.trim() ? Number(text) : text));
  if (type === 'array')
    return new Option(`${flag} <list>`, help).argParser((text) => text.split(',').map((one) => one.trim()));
  return new Option(`${flag} <text>`, help);
}
