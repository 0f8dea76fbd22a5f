import { formatBytes } from '../../base/text.ts';
import type { TrajectoryFeed } from '../../bridge/host.ts';
import { type Inspection, inspect, inspectSection } from '../../trajectory/inspect.ts';
import type { Details, Section, TrajectoryRecord, TurnChanges } from '../../trajectory/model.ts';
import type { Part } from '../../trajectory/parts.ts';
import { changeParts } from '../../trajectory/turn-files.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { Pager } from './pager.ts';
import { TextSearch } from './text-search.ts';

/** A record, or without one its whole section. */
export interface Subject {
  readonly section: Section;
  readonly record?: TrajectoryRecord;
}

/** Of an old message only the end was recorded. */
export const timeOf = (subject?: Subject) =>
  subject?.record ? (subject.record.startedAt ?? subject.record.completedAt) : subject?.section.startedAt;

/** What was read from the file for one version of a record. */
interface Fetched extends Partial<Details> {
  readonly record: TrajectoryRecord;
}

/** A cursor that only passes over a record reads nothing. */
const REST_MS = 60;
const DEEPEST = 32;

/** The inspector's subject and how it is shown. Wrapping and raw JSON stay as chosen from one record to the next. */
export class Inspector {
  wrap = true;
  raw = false;
  /** How many cells are scrolled off to the left. */
  shift = 0;
  /** How many levels of JSON are open. */
  depth = DEEPEST;
  /** How many levels the JSON has, as the last frame found. */
  levels = 0;
  readonly pager = new Pager();
  readonly search = new TextSearch();
  readonly #source: TrajectoryFeed;
  readonly #attempt: (work: Promise<unknown>) => void;
  readonly #remember = rememberLast<Inspection>();
  #subject: Subject | undefined;
  #fetched: Fetched | undefined;
  #changes: { readonly section: Section; found?: TurnChanges } | undefined;
  #changesTimer: NodeJS.Timeout | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(source: TrajectoryFeed, attempt: (work: Promise<unknown>) => void) {
    this.#source = source;
    this.#attempt = attempt;
  }

  show(subject: Subject | undefined): void {
    const before = this.#subject;
    const record = subject?.record;
    this.#subject = subject;
    if ((record ?? subject?.section)?.id !== (before?.record ?? before?.section)?.id) {
      this.pager.rewind();
      this.search.reset();
      this.shift = 0;
      this.depth = DEEPEST;
    }
    this.#wantChanges(record || subject?.section.between ? undefined : subject?.section);
    if (record?.item === this.#fetched?.record.item) return;
    clearTimeout(this.#timer);
    const fetched = record && { record };
    this.#fetched = fetched;
    if (fetched) this.#timer = setTimeout(() => this.#attempt(this.#fetch(fetched)), REST_MS);
  }

  get inspection(): Inspection | undefined {
    if (!this.#subject) return undefined;
    const { section, record } = this.#subject;
    const { whole, pictures = [], raw } = this.#fetched ?? {};
    const changes = this.#changes?.found;
    return this.#remember([section, record, whole, pictures.length, this.raw, raw, changes], () => {
      if (!record) {
        const { facts, parts } = inspectSection(section);
        return { facts, parts: changes ? [...parts, ...changeParts(changes, section)] : parts };
      }
      if (this.raw)
        return { facts: [], parts: raw ? [{ title: 'Raw JSON', form: 'code', language: 'json', text: raw }] : [] };
      const { facts, parts } = inspect(whole ?? record, section);
      return {
        facts: [
          ...facts,
          ...pictures.map((url, index) => ({ label: `Picture ${index + 1}`, value: pictureLabel(url) })),
        ],
        parts,
      };
    });
  }

  /** The data URLs of the pictures to draw. */
  get pictures(): string[] {
    return this.raw ? [] : (this.#fetched?.pictures ?? []).flatMap((url) => url ?? []);
  }

  toggleRaw(): void {
    this.raw = !this.raw;
    this.pager.rewind();
    this.search.step(0);
    if (this.#fetched) this.#attempt(this.#fetch(this.#fetched));
  }

  toggleWrap(): void {
    this.wrap = !this.wrap;
    this.shift = 0;
    this.search.step(0);
  }

  /** Folded JSON opens, so that all of it is searched. */
  startSearch(): void {
    this.depth = DEEPEST;
    this.search.reset(this.pager.top);
  }

  shiftBy(cells: number): void {
    if (!this.wrap) this.shift = Math.max(0, this.shift + cells);
  }

  unfold(levels: number): void {
    this.depth = Math.max(1, Math.min(this.depth, this.levels) + levels);
  }

  /** The chosen part with all of its text, though the screen may still have a clipped one. */
  async wholePart(): Promise<Part | undefined> {
    const [subject, fetched, raw, index] = [this.#subject, this.#fetched, this.raw, this.pager.part];
    if (!subject || !fetched) return this.inspection?.parts[index];
    await this.#fetch(fetched);
    if (raw) return fetched.raw ? { title: 'Raw JSON', form: 'json', text: fetched.raw } : undefined;
    return inspect(fetched.whole ?? fetched.record, subject.section).parts[index];
  }

  #wantChanges(section: Section | undefined): void {
    const known = this.#changes?.section;
    if (section?.id === known?.id && section?.state === known?.state) return;
    clearTimeout(this.#changesTimer);
    const wanted = section && { section };
    this.#changes = wanted;
    if (!wanted) return;
    const read = async () =>
      Object.assign(wanted, { found: await this.#source.call('readTurnChanges', { sectionId: wanted.section.id }) });
    this.#changesTimer = setTimeout(() => this.#attempt(read()), REST_MS);
  }

  async #fetch(fetched: Fetched): Promise<void> {
    if (fetched.pictures && (fetched.raw || !this.raw)) return;
    const { raw, ...rest } = await this.#source.call('readRecord', { id: fetched.record.id, withRaw: this.raw });
    Object.assign(fetched, rest, raw && { raw });
  }
}

function pictureLabel(url: string | null): string {
  const [head, type] = /^data:([^;,]*)[^,]*;base64,/.exec(url ?? '') ?? [];
  if (!url || !head) return 'not readable';
  return `${type}, ${formatBytes(Buffer.byteLength(url.slice(head.length), 'base64'))}`;
}
