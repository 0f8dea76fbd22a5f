import { parseFields, stringOf } from './rollouts/record.ts';

/** The thread's id, from the start of what `codex exec --json` writes. */
export const threadIdIn = (head: string) => stringOf(parseFields(head.split('\n')[0] ?? '')?.thread_id);
