// What the page is sent, by the server or inside an exported file.

import type { Details, Section, Trajectory, TurnChanges } from '../trajectory/model.ts';
import { sharedHead } from '../trajectory/shared-head.ts';

/** The key of the thread that was asked for, which may have no id. A subagent's key is its id. */
export const ROOT_THREAD = '';

export interface Update extends Omit<Trajectory, 'sections'> {
  /** How many sections stay as they were, at the start and at the end. */
  readonly kept: readonly [head: number, tail: number];
  /** The sections between those. One that was sent before is given by its old index. */
  readonly changed: readonly (Section | number)[];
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
  readonly changes: readonly (readonly [sectionId: string, TurnChanges])[];
}

export type Exported = readonly (readonly [thread: string, ExportedThread | Problem])[];

export function updateOf({ sections, ...rest }: Trajectory, sent: Trajectory | undefined): Update {
  const old = sent?.sections ?? [];
  const head = sharedHead(old, sections);
  let tail = 0;
  while (head + tail < Math.min(old.length, sections.length) && old.at(-1 - tail) === sections.at(-1 - tail)) tail++;
  const known = new Map(old.slice(head, old.length - tail).map((section, at) => [section, head + at]));
  const changed = sections.slice(head, sections.length - tail).map((section) => known.get(section) ?? section);
  return { ...rest, kept: [head, tail], changed };
}

export function applyUpdate(
  { kept: [head, tail], changed, ...rest }: Update,
  before: Trajectory | undefined,
): Trajectory {
  const old = before?.sections ?? [];
  if (changed.length === 0 && head + tail === old.length) return { ...rest, sections: old };
  const middle = changed.flatMap((each) => (typeof each === 'number' ? (old[each] ?? []) : each));
  return { ...rest, sections: old.slice(0, head).concat(middle, old.slice(old.length - tail)) };
}

export function subagentsOf({ sections }: Trajectory): string[] {
  return sections.flatMap(({ records }) => records.flatMap(({ threadIds }) => threadIds ?? []));
}
