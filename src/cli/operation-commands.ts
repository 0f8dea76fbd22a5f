import { existsSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import { parseFields } from '../base/fields.ts';
import { publicOperations } from '../bridge/dispatch.ts';
import { runOperation } from './operation-run.ts';

type Field = z.core.JSONSchema.JSONSchema;

/** The summaries of the commands that only hold others. */
const GROUPS: Record<string, string> = { bin: 'the 30-day recycle bin: list, put, restore, delete' };

/** Adds a command for each operation, with its flags and help taken from the operation's schema. */
export async function addOperationCommands(program: Command): Promise<void> {
  for (const [name, row] of Object.entries(await publicOperations())) {
    const { properties = {}, required = [] } = z.toJSONSchema(row.input, { io: 'input' });
    const fields = properties as Record<string, Field>;
    const positionals = row.positionals ?? [];
    const command = commandAt(program, row.command.split(' ')).description(row.summary);
    for (const name of positionals) {
      const word = fields[name]?.type === 'array' ? `${name}...` : name;
      command.argument(
        required.includes(name) && name !== row.stdin ? `<${word}>` : `[${word}]`,
        fields[name]?.description,
      );
    }
    for (const [name, field] of Object.entries(fields)) {
      if (!positionals.includes(name)) command.addOption(flagFor(name, field));
    }
    if (row.stdin) command.option('--stdin', `append standard input to the ${row.stdin}`);
    command.option('--json', 'print one JSON object').action(async () => {
      const { json = false, stdin = false, ...flags } = command.opts();
      // The chat's -m and -C are taken by the program, wherever they stand.
      const { codexHome, host, model, cd } = program.opts();
      const words = positionals.map((name, index) => [name, command.processedArgs[index]]);
      const given = [['model', model], ['cwd', cd], ...words].filter(([name, value]) =>
        isGiven(value, name === row.stdin),
      );
      await runOperation(name, row, { ...flags, ...Object.fromEntries(given) }, { json, stdin, codexHome, host });
    });
  }
}

/** As in Codex, `-` stands for stdin, unless `--` marks the arguments as literal. */
function isGiven(value: unknown, canBePiped: boolean): boolean {
  if (canBePiped && value === '-') return process.argv.includes('--');
  return Array.isArray(value) ? value.length > 0 : value !== undefined;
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
  if (type === 'number' || type === 'integer')
    return new Option(`${flag} <number>`, help).argParser((text) => (text.trim() ? Number(text) : text));
  if (type === 'object') return new Option(`${flag} <json>`, help).argParser((text) => parseFields(text) ?? text);
  if (type === 'array') {
    // A file's name may have a comma.
    const split = (text: string) => (existsSync(text) ? [text] : text.split(',').flatMap((one) => one.trim() || []));
    return new Option(`${flag} <list>`, help).argParser((text, before: string[] = []) => [...before, ...split(text)]);
  }
  const option = new Option(`${flag} <text>`, help);
  return name === 'thread' ? option.argParser(notEmpty) : option;
}

/** An empty one is a shell variable that was not set, and must not mean a new thread or all of them. */
function notEmpty(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('Name a thread, or leave the option out.');
  return text;
}
