import { createReadStream } from 'node:fs';
import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { parseFields } from '../../base/fields.ts';
import { decodeText, readUpTo } from '../../base/files.ts';
import { type Env, resolvePath } from '../../base/paths.ts';

const MOST_BYTES = 1024 * 1024;

/** A JSON Schema, given as itself or as a file. */
export async function readOutputSchema(given: string | object, env: Env): Promise<object> {
  if (typeof given === 'object') return given;
  const path = resolvePath(given, env);
  const refuse = (problem: string) =>
    new CodexyError('bad_schema', `The output schema ${path} ${problem}.`, 'Name a file that holds a JSON Schema.');
  const bytes = await readUpTo(MOST_BYTES, createReadStream(path)).catch((error) => {
    throw refuse(codeOf(error) === 'ENOENT' ? 'is not there' : `cannot be read: ${messageOf(error)}`);
  });
  if (!bytes) throw refuse('is over 1 MiB');
  const schema = parseFields(decodeText(bytes, path));
  if (!schema) throw refuse('is not a JSON object');
  return schema;
}
