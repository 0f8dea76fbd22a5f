import { cut } from '../../base/text.ts';
import { readCatalog } from '../../codex/catalog.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import { readGoals } from '../../codex/goals.ts';
import { isoTime } from '../operations/wording.ts';
import { resolveThread } from '../threads/stored.ts';

const OBJECTIVE_LENGTH = 4000;

export function listGoals(
  home: string,
  { thread, status, limit }: { thread?: string; status?: string; limit: number },
) {
  const only = thread ? resolveThread(home, thread) : undefined;
  const { available, goals } = readGoals(home);
  const matches = goals.filter((goal) => (!only || goal.threadId === only.id) && (!status || goal.status === status));
  const entries = new Map((only ? [only] : matches.length > 0 ? readCatalog(home) : []).map((one) => [one.id, one]));
  return {
    available,
    total: matches.length,
    goals: matches.slice(0, limit).map(({ threadId, status, objective, tokensUsed, tokenBudget, updatedAt }) => {
      const entry = entries.get(threadId);
      return {
        threadId,
        name: entry?.name ?? null,
        title: entry ? titleOf(entry) : '',
        status,
        objective: cut(objective, OBJECTIVE_LENGTH),
        tokensUsed,
        tokenBudget,
        updatedAt: isoTime(updatedAt),
      };
    }),
  };
}
