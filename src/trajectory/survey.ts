// What stands out in a whole thread, gathered section by section in bounded memory.
import type { Item, ItemOf } from '../thread/model.ts';
import { commandKey, coversCommand } from '../thread/outcome.ts';
import { type Result, resultOf } from './command-result.ts';
import { isFailure, patchedFiles } from './filter.ts';
import { detached, type Link, linkTo } from './link.ts';
import type { Section, TrajectoryRecord } from './model.ts';
import { laneOf } from './record.ts';

export interface Failure {
  /** The latest time that it failed. */
  readonly link: Link;
  readonly times: number;
  readonly reason?: string;
  /** A `turn` failed as a whole. Only of a `command` can it be told whether it passed later. */
  readonly of: 'command' | 'call' | 'turn';
  readonly passed?: Link;
}

/** A stretch of consecutive turns, for the overview. */
export interface Stretch {
  readonly link: Link;
  readonly turns: number;
  readonly records: number;
  readonly failures: number;
}

export interface Survey {
  /** Those that never passed come first, and the latest first among them. */
  readonly failures: readonly Failure[];
  /** How many records and turns failed, listed or not. */
  readonly failed: number;
  /** The latest calls that outlived their turn and turns with no recorded end. They are not known to have failed. */
  readonly unfinished: readonly { readonly link: Link; readonly of: 'call' | 'turn' }[];
  /** Commands whose runs gave the same exit code and output, one after another. */
  readonly repeats: readonly { readonly link: Link; readonly times: number }[];
  readonly slowest: readonly Link[];
  /** The longest waits for a turn's first token. */
  readonly waits: readonly { readonly link: Link; readonly ms: number }[];
  /** The largest rises of the input from one request to the next. */
  readonly jumps: readonly { readonly link: Link; readonly from: number; readonly to: number }[];
  readonly compactions: readonly Link[];
  readonly compacted: number;
  /** The files that patches name, with the latest patch. */
  readonly files: readonly { readonly path: string; readonly link: Link; readonly times: number }[];
  readonly overview: readonly Stretch[];
}

const LISTED = 10;
const LISTED_FAILURES = 50;
const LISTED_FILES = 200;
const REMEMBERED = 2000;
const STRETCHES = 128;
const LEAPS = 16;
const JUMP_TOKENS = 5000;

/** Keeps the entries that were set last. */
function remember<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > REMEMBERED) map.delete(map.keys().next().value as string);
}

function ranked<Value>(list: readonly Value[], size: number, sizeOf: (value: Value) => number, make: () => Value) {
  const at = list.findLastIndex((other) => sizeOf(other) >= size) + 1;
  return at < LISTED ? [...list.slice(0, at), make(), ...list.slice(at, LISTED - 1)] : list;
}

const joined = (a: Stretch, b?: Stretch): Stretch =>
  b ? { link: a.link, turns: a.turns + b.turns, records: a.records + b.records, failures: a.failures + b.failures } : a;

export class Surveyor {
  readonly #resultOf: (item: Item) => Result | undefined;
  #failures = new Map<string, Failure>();
  #runs = new Map<string, { readonly result: string; readonly times: number }>();
  #repeats = new Map<string, Survey['repeats'][number]>();
  #files = new Map<string, Survey['files'][number]>();
  #lists: Omit<Survey, 'failures' | 'repeats' | 'files'> = {
    failed: 0,
    unfinished: [],
    slowest: [],
    waits: [],
    jumps: [],
    compactions: [],
    compacted: 0,
    overview: [],
  };
  #stretchTurns = 1;
  #context: number | undefined;

  constructor(results = resultOf) {
    this.#resultOf = results;
  }

  /** `open` are later sections that may yet change, and so are not kept. */
  survey(open: readonly Section[] = []): Survey {
    const copy = new Surveyor(this.#resultOf);
    [copy.#failures, copy.#runs] = [new Map(this.#failures), new Map(this.#runs)];
    [copy.#repeats, copy.#files] = [new Map(this.#repeats), new Map(this.#files)];
    [copy.#lists, copy.#stretchTurns, copy.#context] = [this.#lists, this.#stretchTurns, this.#context];
    for (const section of open) copy.add(section);
    const failures = [...copy.#failures.values()].reverse().sort((a, b) => Number(!!a.passed) - Number(!!b.passed));
    const byTimes = (a: { times: number }, b: { times: number }) => b.times - a.times;
    return {
      ...copy.#lists,
      failures: failures.slice(0, LISTED_FAILURES),
      repeats: [...copy.#repeats.values()].sort(byTimes).slice(0, LISTED),
      files: [...copy.#files.values()].sort(byTimes).slice(0, LISTED_FILES),
    };
  }

  add(section: Section): void {
    const { records, timeToFirstTokenMs: ms } = section;
    const [first, last] = [records.find(({ kind }) => kind === 'user') ?? records[0], records.at(-1)];
    if (!first || !last) return;
    let { failed, unfinished, slowest, waits, compactions, compacted } = this.#lists;
    for (const record of records) {
      const { item, durationMs } = record;
      const link = () => linkTo(record, section);
      if (item.kind === 'command') this.#addRun(item, link);
      if (isFailure(record)) {
        failed++;
        const key = item.kind === 'command' ? commandKey(item) : `${record.label}\n${record.summary}`;
        this.#addFailure(key, item.kind === 'command' ? 'command' : 'call', link(), this.#resultOf(item)?.reason);
      }
      if (record.state === 'unfinished')
        unfinished = [{ link: link(), of: 'call' }, ...unfinished.slice(0, LISTED - 1)];
      for (const path of patchedFiles(record))
        remember(this.#files, path, { path, link: link(), times: (this.#files.get(path)?.times ?? 0) + 1 });
      if (record.kind === 'compaction')
        [compactions, compacted] = [[...compactions, link()].slice(-LISTED), compacted + 1];
      if (durationMs !== undefined && laneOf(record) === 'tool')
        slowest = ranked(slowest, durationMs, (other) => other.durationMs ?? 0, link);
    }
    if (section.state === 'failed') {
      if (!isFailure(last)) failed++;
      const reason = section.error?.slice(0, 200);
      this.#addFailure(`\n${reason}`, 'turn', linkTo(last, section), reason);
    }
    if (section.unfinished)
      unfinished = [{ link: linkTo(last, section), of: 'turn' }, ...unfinished.slice(0, LISTED - 1)];
    const link = linkTo(first, section);
    if (ms)
      waits = ranked(
        waits,
        ms,
        (other) => other.ms,
        () => ({ link, ms }),
      );
    const turns = section.between ? 0 : 1;
    const overview = this.#stretched({ link, turns, records: records.length, failures: failed - this.#lists.failed });
    const jumps = this.#jumpsWith(section, link);
    this.#lists = { failed, unfinished, slowest, waits, compactions, compacted, overview, jumps };
  }

  #addFailure(key: string, of: Failure['of'], link: Link, reason: string | undefined): void {
    remember(this.#failures, key, { link, of, reason, times: (this.#failures.get(key)?.times ?? 0) + 1 });
  }

  #addRun(item: ItemOf<'command'>, link: () => Link): void {
    if (item.exitCode === undefined) return;
    const key = detached(commandKey(item));
    if (item.exitCode === 0) {
      for (const [earlier, failure] of this.#failures)
        if (!failure.passed && coversCommand(key, earlier)) this.#failures.set(earlier, { ...failure, passed: link() });
    }
    // Of a clipped output, only the start could be compared.
    if (item.clipped) return void this.#runs.delete(key);
    const result = `${item.exitCode} ${this.#resultOf(item)?.hash}`;
    const before = this.#runs.get(key);
    const times = before?.result === result ? before.times + 1 : 1;
    remember(this.#runs, key, { result, times });
    if (times > (this.#repeats.get(key)?.times ?? 1)) remember(this.#repeats, key, { link: link(), times });
  }

  /** A jump links to the last thing that came in before the larger request. */
  #jumpsWith(section: Section, prompt: Link): Survey['jumps'] {
    let { jumps } = this.#lists;
    for (const { step, tokens } of section.requests) {
      const [from, to] = [this.#context, tokens?.input];
      if (to === undefined) continue;
      this.#context = to;
      if (from === undefined || to - from < JUMP_TOKENS) continue;
      const isBefore = (record: TrajectoryRecord) => record.step === step - 1 && !record.parentId;
      jumps = ranked(
        jumps,
        to - from,
        (other) => other.to - other.from,
        () => {
          const record = section.records.findLast(isBefore);
          return { link: record ? linkTo(record, section) : prompt, from, to };
        },
      );
    }
    return jumps;
  }

  #stretched(next: Stretch): readonly Stretch[] {
    const { overview } = this.#lists;
    const last = overview.at(-1);
    if (last && last.turns + next.turns <= this.#stretchTurns) return [...overview.slice(0, -1), joined(last, next)];
    if (overview.length < STRETCHES) return [...overview, next];
    this.#stretchTurns *= 2;
    return [...overview.flatMap((each, at) => (at % 2 === 0 ? joined(each, overview[at + 1]) : [])), next];
  }
}

/** Of a thread that is loaded whole. */
export const surveyOf = (sections: readonly Section[]) => new Surveyor().survey(sections);

/** Where a leap of a sixteenth of the thread from a turn lands. Nothing at the end that it leaps towards. */
export function leapFrom(overview: readonly Stretch[], turn: number | undefined, direction: 1 | -1): Link | undefined {
  const from = turn ?? Infinity;
  const beyond = overview.filter(({ link }) => link.turn !== undefined && (link.turn - from) * direction > 0);
  if (direction < 0) beyond.reverse();
  return (beyond[Math.ceil(overview.length / LEAPS) - 1] ?? beyond.at(-1))?.link;
}
