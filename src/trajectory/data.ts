// The shapes of `codexy trajectory --json`, in which what was not recorded is null.

import type { Tokens } from '../thread/model.ts';
import { shownState } from './format.ts';
import type { Section, Summary, Trajectory } from './model.ts';

const TOKEN_KEYS = ['input', 'cachedInput', 'output', 'reasoning', 'total'] as const;

const withNulls = (fields: object) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, value ?? null]));
const tokenData = (tokens?: Tokens) =>
  tokens && Object.fromEntries(TOKEN_KEYS.map((key) => [key, tokens[key] ?? null]));

export const threadData = ({ id, name, cwd, model, parentId, forkedFromId }: Trajectory['thread']) =>
  withNulls({ id, name, cwd, model, parentId, forkedFromId });

export const summaryData = (summary: Summary) => withNulls({ ...summary, tokens: tokenData(summary.tokens) });

export function turnData(section: Section) {
  const { id, number, error, model, startedAt, durationMs, timeToFirstTokenMs, retries } = section;
  return withNulls({
    id,
    turn: number,
    state: shownState(section),
    error,
    model,
    startedAt,
    durationMs,
    timeToFirstTokenMs,
    retries,
    inherited: section.inherited ?? false,
    tokens: tokenData(section.tokens),
    requests: section.requests.map((request) => withNulls({ ...request, tokens: tokenData(request.tokens) })),
  });
}

export const recordData = ({ number, records, requests }: Section) =>
  records.map(({ id, kind, parentId, startedAt, durationMs, step, callId, label, summary, code, state, threadIds }) => {
    const request = requests[(step ?? 0) - 1]?.number;
    return withNulls({
      id,
      kind,
      turn: number,
      parentId,
      startedAt,
      durationMs,
      request,
      callId,
      label,
      summary: code ?? summary,
      state,
      threadIds,
    });
  });
