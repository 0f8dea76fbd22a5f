import { stringOf } from '../base/fields.ts';
import { firstLine } from '../thread/activity.ts';
export const PREVIEW_LENGTH = 200;

/** Codex's built-in Pinned section, which has this id in every home. */
export const PINNED_SECTION = '01984de2-8f74-7c91-a3b2-5c5e937cf318';

/** What a list needs to know of a thread. */
export interface CatalogEntry {
  readonly id: string;
  /** Its newest rollout. The file may be compressed or gone, so open it through `locateRollout`. */
  readonly path: string;
  readonly name: string | null;
  /** The start of the first prompt. */
  readonly preview: string;
  readonly cwd: string;
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly archived: boolean;
  readonly pinned: boolean;
  /** The thread that spawned this subagent. */
  readonly parentId: string | null;
  /** `cli`, `vscode`, `exec`, `mcp`, `subagent`, `custom`, `internal` or `unknown`. */
  readonly source: string;
  readonly provider: string | null;
  readonly model: string | null;
  /** A subagent's task name, else its nickname. */
  readonly agentName: string | null;
}

interface Spawn {
  readonly parent_thread_id?: string;
  readonly agent_path?: string | null;
  readonly agent_nickname?: string | null;
}

/** Reads a thread's `source`, which has one shape in the index, in a rollout and on the wire, but for its case. */
export function readSource(value: unknown): Pick<CatalogEntry, 'source' | 'parentId' | 'agentName'> {
  if (typeof value === 'string') return { source: value, parentId: null, agentName: null };
  const [kind = 'unknown', detail] = Object.entries(value ?? {})[0] ?? [];
  const spawn = (detail as { thread_spawn?: Spawn } | null | undefined)?.thread_spawn;
  return {
    source: kind.toLowerCase(),
    parentId: spawn?.parent_thread_id ?? null,
    agentName: stringOf(spawn?.agent_path)?.split('/').at(-1) ?? stringOf(spawn?.agent_nickname) ?? null,
  };
}

export const newestFirst = (a: { updatedAt: number; id: string }, b: { updatedAt: number; id: string }) =>
  b.updatedAt - a.updatedAt || (a.id < b.id ? 1 : -1);

export const titleOf = ({ name, agentName, preview }: CatalogEntry) => firstLine(name ?? agentName ?? preview);
