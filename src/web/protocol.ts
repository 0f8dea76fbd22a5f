// What the page is sent, by the server or inside an exported file.
import type { Details, Section, Trajectory } from '../trajectory/model.ts';

/** The key of the thread that was asked for, which may have no id. A subagent's key is its id. */
export const ROOT_THREAD = '';

export interface Update extends Omit<Trajectory, 'sections'> {
  readonly sectionIds: readonly string[];
  readonly changed: readonly Section[];
}

export interface Problem {
  readonly problem: string;
}

/** Data URLs, or why there is none. A remote picture has neither. */
export interface Figure {
  readonly url?: string;
  /** A diagram is drawn for each theme. */
  readonly darkUrl?: string;
  readonly reason?: string;
}

export type Figures = readonly (readonly [key: string, Figure])[];

export const pictureKey = (source: string) => `picture ${source}`;
export const diagramKey = (source: string) => `diagram ${source.trim()}`;

export interface ExportedThread {
  readonly trajectory: Trajectory;
  readonly details: readonly (readonly [recordId: string, Details])[];
  readonly figures: readonly (readonly [recordId: string, Figures])[];
}

export type Exported = readonly (readonly [thread: string, ExportedThread | Problem])[];

export function updateOf({ sections, ...rest }: Trajectory, sent: Trajectory | undefined): Update {
  const known = new Set(sent?.sections);
  return { ...rest, sectionIds: sections.map(({ id }) => id), changed: sections.filter((each) => !known.has(each)) };
}

export function applyUpdate({ sectionIds, changed, ...rest }: Update, before: Trajectory | undefined): Trajectory {
  const old = before?.sections ?? [];
  if (before && changed.length === 0 && sectionIds.length === old.length) return { ...rest, sections: old };
  const known = new Map([...old, ...changed].map((section) => [section.id, section]));
  return { ...rest, sections: sectionIds.flatMap((id) => known.get(id) ?? []) };
}

export function subagentsOf({ sections }: Trajectory): string[] {
  return sections.flatMap(({ records }) => records.flatMap(({ threadIds }) => threadIds ?? []));
}
