import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { CodexyError, codeOf, messageOf } from '../base/errors.ts';
import { decodeText, listFolder } from '../base/files.ts';
import { isThreadId } from '../thread/model.ts';

/** A scheduled prompt of the desktop app. */
export interface Automation {
  readonly id: string;
  /** `heartbeat` or `cron`. */
  readonly kind: string | null;
  readonly name: string | null;
  /** `ACTIVE` or `PAUSED`. */
  readonly status: string | null;
  readonly rrule: string | null;
  /** Null where it has no target, or one that is not a thread id. */
  readonly threadId: string | null;
}

const textOf = (value: unknown) => (typeof value === 'string' && value.trim()) || null;

/** The automations of a home. One that cannot be read, or whose target is not an id, gives a warning. */
export function readAutomations(home: string): { automations: Automation[]; warnings: string[] } {
  const root = join(home, 'automations');
  const automations: Automation[] = [];
  const warnings: string[] = [];
  for (const folder of listFolder(root).sort()) {
    const path = join(root, folder, 'automation.toml');
    try {
      const fields = parse(decodeText(readFileSync(path), path));
      const id = textOf(fields.id) ?? folder;
      const target = textOf(fields.target_thread_id);
      const threadId = target && isThreadId(target) ? target.toLowerCase() : null;
      if (target && !threadId) {
        warnings.push(`The automation ${id} targets ${JSON.stringify(target)}, which is not a thread id.`);
      }
      const status = textOf(fields.status)?.toUpperCase() ?? null;
      const { kind, name, rrule } = fields;
      automations.push({ id, kind: textOf(kind), name: textOf(name), status, rrule: textOf(rrule), threadId });
    } catch (error) {
      if (error instanceof CodexyError) warnings.push(error.message);
      else if (error instanceof TomlError) warnings.push(`${path} is not valid TOML at line ${error.line}.`);
      else if (!['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) warnings.push(`${messageOf(error)}.`);
    }
  }
  return { automations, warnings };
}
