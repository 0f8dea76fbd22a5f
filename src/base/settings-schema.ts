import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { CodexyError } from './errors.ts';

const schema = z.strictObject({
  formatVersion: z.literal(1).optional(),
  codexHome: z.string().optional(),
  executable: z.string().optional(),
});

export type Settings = z.infer<typeof schema>;

export function parseSettings(text: string, path: string): Settings {
  const refuse = (problem: string) =>
    new CodexyError('bad_settings', `${path}: ${problem}.`, 'Correct the file, or remove that setting.');
  let table: unknown;
  try {
    table = parse(text);
  } catch (error) {
    throw error instanceof TomlError ? refuse(`line ${error.line}: ${error.message.split('\n')[0]}`) : error;
  }
  const { data, error } = schema.safeParse(table);
  if (data) return data;
  throw refuse(
    error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; '),
  );
}
