import { findDatabase, readDatabase, selectList } from './database.ts';

export interface Goal {
  readonly threadId: string;
  readonly goalId: string;
  readonly objective: string;
  /** `active`, `paused`, `blocked`, `usage_limited`, `budget_limited` or `complete`; a newer Codex may add more. */
  readonly status: string;
  readonly tokensUsed: number | null;
  readonly tokenBudget: number | null;
  readonly updatedAt: number;
}

const COLUMNS = {
  threadId: ['thread_id'],
  goalId: ['goal_id'],
  objective: ['objective'],
  status: ['status'],
  tokensUsed: ['tokens_used', 'NULL'],
  tokenBudget: ['token_budget', 'NULL'],
  updatedAt: ['updated_at_ms'],
};

/** The goals of a home, newest first. They are unavailable when their database is absent or cannot be read. */
export function readGoals(home: string): { available: boolean; unreadable?: true; goals: Goal[] } {
  try {
    const path = findDatabase(home, 'goals');
    if (!path) return { available: false, goals: [] };
    const goals = readDatabase(path, (query) =>
      query<Goal>(`SELECT ${selectList(query, 'thread_goals', COLUMNS)} FROM thread_goals ORDER BY updatedAt DESC`),
    );
    return { available: true, goals: goals.map((goal) => ({ ...goal })) };
  } catch {
    return { available: false, unreadable: true, goals: [] };
  }
}
