import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { EDITORS, isEditor } from './editors.ts';
import { CodexyError, describeIssues } from './errors.ts';
import { fieldsOf } from './fields.ts';

export const APPROVAL_POLICIES = ['never', 'on-request', 'on-failure', 'untrusted'] as const;
export const SANDBOX_MODES = ['read-only', 'workspace-write', 'danger-full-access'] as const;

const milliseconds = z.int().min(0);
/** An empty string leaves a setting unset. */
const choice = <const Values extends readonly string[]>(values: Values) =>
  z.enum([...values, '']).transform((value) => (value || undefined) as Values[number] | undefined);

/** `chat.send = …` is a table in a table to TOML, and `"chat.send" = …` is not. Both mean one command. */
function flatten(table: unknown, prefix = ''): [string, unknown[]][] {
  return Object.entries(fieldsOf(table)).flatMap(([name, value]) =>
    value === fieldsOf(value) ? flatten(value, `${prefix}${name}.`) : [[prefix + name, [value].flat()]],
  );
}

const keys = z
  .record(z.string(), z.unknown())
  .transform((table) => Object.fromEntries(flatten(table)))
  .pipe(z.record(z.string(), z.array(z.string())));

const host = z
  .strictObject({
    ssh: z.string().regex(/^[^\s-]\S*$/, 'expected a destination such as "me@box", which cannot start with a dash'),
    command: z.array(z.string()).min(1),
    codexy: z.string(),
    cwd: z.string(),
  })
  .partial()
  .refine(({ ssh, command }) => !ssh !== !command, 'expected either ssh or command');

const schema = z
  .strictObject({
    formatVersion: z.literal(1),
    codexHome: z.string(),
    executable: z.string(),
    defaultCwd: z.string(),
    approvalPolicy: choice(APPROVAL_POLICIES),
    sandboxMode: choice(SANDBOX_MODES),
    env: z.record(z.string(), z.string()),
    defaultWaitMs: milliseconds,
    maxWaitMs: milliseconds,
    queueTimeoutMs: milliseconds,
    queuePollMs: milliseconds,
    nudgeWaitMs: milliseconds,
    disposeGraceMs: milliseconds,
    notifications: z.boolean(),
    checkpoints: z.boolean(),
    checkpointDays: z.number().positive(),
    checkpointBytes: z.int().positive(),
    worktreeSetup: z.string(),
    redrawOnResize: z.boolean(),
    transcript: choice(['compact', 'full']),
    editor: z
      .string()
      .refine((value) => value === '' || isEditor(value), {
        error: `expected ${[...EDITORS.keys()].join(', ')}, or a URL such as "myeditor://open{path}:{line}:{column}"`,
      })
      .transform((value) => value || undefined),
    keys,
    hosts: z.record(z.string().regex(/^\w[\w.-]*$/, 'a host is named with letters, digits, dots and dashes'), host),
    allowNudge: z.boolean(),
    allowAnswer: z.boolean(),
    liveness: z
      .strictObject({ idleMs: milliseconds, lockFreshMs: milliseconds, threads: z.array(z.string()) })
      .partial(),
  })
  .partial();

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
  throw refuse(describeIssues(error.issues));
}
