import { CodexyError } from '../../base/errors.ts';
import { shortenPath } from '../../base/paths.ts';
import { loadCatalog, readCatalogEntry } from '../../codex/catalog.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import type { Installation } from '../../codex/installation.ts';
import type { Spend } from '../../codex/rollouts/spending.ts';
import type { Figures, Grouping, UsageReport } from '../../thread/usage.ts';
import { formatDay } from '../../trajectory/format.ts';
import type { Caller } from '../operations/operation.ts';
import { fewWarnings, isoTime } from '../operations/wording.ts';
import { projectsOf } from './projects.ts';
import { readAllSpending } from './usage-index.ts';

const UNKNOWN = 'unknown';
const THREADS_SHOWN = 50;

interface Request {
  readonly by: Grouping;
  readonly since?: string;
  readonly limit?: number;
}

/** The local midnight at which a date begins. `7d` is today and the six days before. */
function startOf(since: string): number {
  const days = /^today$/i.test(since) ? 1 : Number(/^(\d{1,4})d$/i.exec(since)?.[1]);
  const now = new Date();
  if (days > 0) return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1 - days).getTime();
  const at = Date.parse(`${since}T00:00`);
  if (at && formatDay(at) === since) return at;
  throw new CodexyError('usage', `"${since}" is not a date.`, 'Write it as 2026-03-31, as 7d or as today.');
}

const noFigures = (): Figures => ({ inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, totalTokens: 0 });

function add(figures: Figures, spend: Spend): void {
  figures.inputTokens += spend[3];
  figures.cachedInputTokens += spend[4];
  figures.outputTokens += spend[5];
  figures.totalTokens += spend[6];
}

async function titlesOf(home: string, ids: readonly string[], signal?: AbortSignal) {
  const isQuick = ids.length <= THREADS_SHOWN && ids.every((id) => readIndexEntry(home, id));
  const entries = isQuick ? ids.flatMap((id) => readCatalogEntry(home, id) ?? []) : await loadCatalog(home, { signal });
  return new Map(entries.map((entry) => [entry.id, titleOf(entry)]));
}

export async function sumUsage(installation: Installation, request: Request, caller: Caller): Promise<UsageReport> {
  const { by, limit = by === 'thread' ? THREADS_SHOWN : Infinity } = request;
  const since = request.since ? startOf(request.since) : undefined;
  const { rollouts, limits, warnings } = await readAllSpending(installation, caller);
  const folders =
    by === 'project' ? rollouts.flatMap(({ spending }) => spending?.spends.map(([, cwd]) => cwd) ?? []) : [];
  const projects = projectsOf(installation, new Set(folders.filter(Boolean)));
  const keyOf = ([at, cwd, model]: Spend, thread: string) =>
    by === 'day' ? at && formatDay(at) : { project: projects.get(cwd), model, thread }[by];
  const total = noFigures();
  const groups = new Map<string, Figures>();
  for (const { threadId, spending } of rollouts) {
    const spends = spending?.spends.filter(([at]) => since === undefined || (at ?? 0) >= since) ?? [];
    if (spending?.lostParent && spends.length > 0)
      warnings.push(`${threadId} may include tokens of its parent ${spending.lostParent}, whose rollout is gone.`);
    for (const spend of spends) {
      const key = keyOf(spend, threadId) || UNKNOWN;
      const figures = groups.get(key) ?? noFigures();
      groups.set(key, figures);
      add(figures, spend);
      add(total, spend);
    }
  }
  const shown = [...groups]
    .sort(([a, one], [b, other]) => (by === 'day' ? 0 : other.totalTokens - one.totalTokens) || (a < b ? 1 : -1))
    .slice(0, limit);
  const keys = shown.map(([key]) => key);
  const titles = by === 'thread' ? await titlesOf(installation.home, keys, caller.signal) : undefined;
  const labelOf = (key: string) => (by === 'project' ? shortenPath(key, installation.env) : titles?.get(key) || key);
  return {
    by,
    since: since === undefined ? null : formatDay(since),
    rows: shown.map(([key, figures]) => ({ key, label: labelOf(key), ...figures })),
    omitted: groups.size - shown.length,
    total,
    limits: limits.flatMap(({ at, windows }) =>
      windows.map(({ name = null, usedPercent, windowMinutes = null, resetsAt }) => ({
        name,
        usedPercent,
        windowMinutes,
        resetsAt: resetsAt === undefined ? null : isoTime(resetsAt),
        recordedAt: isoTime(at),
      })),
    ),
    warnings: fewWarnings(warnings),
  };
}
