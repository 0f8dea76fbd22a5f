import { CodexyError } from '../../base/errors.ts';

const CANDIDATES_SHOWN = 8;

interface Named {
  readonly id: string;
  readonly name: string | null;
}

/** Finds the one thread that `reference` means: an id, else a whole name (any case, optional `@`), else an id prefix. */
export function findThread<Entry extends Named>(threads: readonly Entry[], reference: string): Entry {
  const wanted = reference.trim().toLowerCase();
  const bare = wanted.replace(/^@(?=.)/, '');
  const names = [wanted, bare];
  const rules: ((thread: Entry) => boolean)[] = [
    ({ id }) => names.includes(id),
    ({ name }) => name !== null && names.includes(name.toLowerCase()),
    ({ id }) => id.startsWith(bare),
  ];
  for (const rule of wanted ? rules : []) {
    const [first, ...others] = threads.filter(rule);
    if (first && others.length > 0) throw ambiguous(reference, [first, ...others]);
    if (first) return first;
  }
  throw new CodexyError(
    'thread_not_found',
    `No thread has the id, name or id prefix ${JSON.stringify(reference)}.`,
    'Run `codexy threads` to list them.',
  );
}

function ambiguous(reference: string, candidates: Named[]): CodexyError {
  const lines = candidates.slice(0, CANDIDATES_SHOWN).map(({ id, name }) => `\n  ${id}${name ? `  ${name}` : ''}`);
  const problem = `${JSON.stringify(reference)} matches ${candidates.length} threads.`;
  return new CodexyError('thread_ambiguous', problem, `Use a whole id:${lines.join('')}`);
}
