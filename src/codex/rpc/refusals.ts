import { CodexyError } from '../../base/errors.ts';
import { Refusal } from './client.ts';

export const PROVIDER_MISSING = /[Mm]odel provider [`“]([^`”]+)[`”](?: not found|, which is no longer configured)/;

/** The engine's refusals that a person can do something about. */
const KNOWN: { reason: RegExp; code: string; problem: string; remedy: string }[] = [
  {
    reason: /thread (\S+) already has an active writer/,
    code: 'thread_held',
    problem: 'Another Codex process is writing to thread $1.',
    remedy: 'Close the thread there, then try again.',
  },
  {
    reason: /session (\S+) is archived/,
    code: 'thread_archived',
    problem: 'Thread $1 is archived.',
    remedy: 'Run `codexy unarchive $1` first, or `codexy bin restore $1` if it is in the bin.',
  },
  {
    reason: PROVIDER_MISSING,
    code: 'provider_missing',
    problem: 'The model provider `$1` is not in config.toml.',
    remedy: 'Add [model_providers.$1] there, or fork the thread to go on with your current provider.',
  },
  {
    reason: /cannot delete thread (\S+): forked history/,
    code: 'thread_forked',
    problem: 'A fork still needs the history of thread $1.',
    remedy: 'Delete the fork first.',
  },
  {
    reason: /(?:no rollout found for thread id|thread not loaded:) (\S+)/,
    code: 'thread_not_found',
    problem: 'There is no stored thread $1.',
    remedy: 'Run `codexy threads` to list them.',
  },
  {
    reason: /Cannot change this thread's model provider from `([^`]+)` to `([^`]+)`/,
    code: 'engine_refused',
    problem: 'This thread began with the provider `$1`, and Codex cannot move it to `$2`.',
    remedy: 'Resume it without the flag or profile that names a provider, or start a new thread.',
  },
  {
    reason: /model provider “([^”]+)”, but your organization requires “([^”]+)”/,
    code: 'engine_refused',
    problem: 'This thread uses the provider `$1`, and your organisation now requires `$2`.',
    remedy: 'Start a new thread, or ask your administrator.',
  },
  {
    reason: /(?:failed to load configuration|invalid thread settings override): (.*?)\.?$/s,
    code: 'engine_refused',
    problem: 'Codex cannot work with its settings: $1.',
    remedy: 'Correct config.toml, or the flags that you gave.',
  },
];

/** Rewords a known refusal with its remedy, and passes any other error through. */
export function explainRefusal(error: unknown): unknown {
  if (!(error instanceof Refusal)) return error;
  for (const { reason, code, problem, remedy } of KNOWN) {
    const found = reason.exec(error.reason);
    const fill = (text: string) => text.replace(/\$(\d)/g, (_, group) => found?.[group] ?? '');
    if (found) return new CodexyError(code, fill(problem), fill(remedy), { cause: error });
  }
  return error;
}

export function throwExplained(error: unknown): never {
  throw explainRefusal(error);
}
