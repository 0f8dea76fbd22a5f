import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { CodexyError, codeOf, describeIssues, messageOf } from '../../base/errors.ts';
import { decodeText, isFolder } from '../../base/files.ts';
import { type Env, resolvePath } from '../../base/paths.ts';
import { GOAL_STATUSES } from '../operations/wording.ts';

const DEFAULT_FILE = 'watch.config.json';
const SIZE_LIMIT = 1024 * 1024;

const phrases = z.array(z.string().regex(/\S/, 'expected text, received a blank string')).default([]);

const schema = z.strictObject({
  thread: z.string().trim().default(''),
  home: z.string().default(''),
  staleAfterMs: z.number().min(0).default(5_400_000),
  idleAfterMs: z.number().min(0).default(7_200_000),
  stallHeartbeats: z.int().min(1).default(3),
  requireAutomation: z.boolean().default(true),
  tailBytes: z.int().min(1).default(4_194_304),
  requiredTemplateKeys: phrases,
  genericPatterns: phrases,
  expectedGoals: z.record(z.string(), z.enum(GOAL_STATUSES)).default({}),
});

export type WatchConfig = z.output<typeof schema>;

/** The named file, else the current folder's if it has one, else the defaults. `home` is absolute, or empty. */
export function loadWatchConfig(named: string | undefined, env: Env): WatchConfig {
  const path = resolvePath(named ?? DEFAULT_FILE, env);
  if (named === undefined && !existsSync(path)) return schema.parse({});
  const { data, error } = schema.safeParse(readJson(path));
  if (!data) {
    const hasStrangeKey = error.issues.some(({ code }) => code === 'unrecognized_keys');
    throw refusal(
      path,
      describeIssues(error.issues),
      hasStrangeKey ? `The keys are ${Object.keys(schema.shape).join(', ')}.` : undefined,
    );
  }
  const home = data.home && resolvePath(data.home, env, dirname(path));
  if (home && !isFolder(home)) throw refusal(path, `home: ${home} is not a folder`);
  return { ...data, home };
}

const refusal = (path: string, problem: string, remedy = 'Correct the file.') =>
  new CodexyError('bad_watch_config', `${path}: ${problem}.`, remedy);

function readJson(path: string): unknown {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > SIZE_LIMIT)
      throw refusal(path, 'not a file of at most 1 MiB', 'Check the path.');
    return JSON.parse(decodeText(readFileSync(path), path));
  } catch (error) {
    if (error instanceof CodexyError) throw error;
    if (error instanceof SyntaxError) {
      throw refusal(
        path,
        `not valid JSON: ${error.message.replace(/\s+/g, ' ')}`,
        'Write one object, with no comments or trailing commas.',
      );
    }
    throw refusal(path, codeOf(error) === 'ENOENT' ? 'no such file' : messageOf(error), 'Check the path.');
  }
}
