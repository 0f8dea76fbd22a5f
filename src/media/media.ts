import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../base/errors.ts';
import { codexyHome, type Env } from '../base/paths.ts';
import type { Unsubscribe } from '../base/store.ts';
import { MAX_FORMULA_BYTES } from '../math/tokens.ts';
import type { CellStyle, Drawing, Drawings, Formula } from '../terminal/drawing.ts';
import type { MarkerTable } from '../terminal/markers.ts';
import type { Engine, Image, Outcome, Refusal, Request, Result } from './engine.ts';
import { keyOf, ResultCache } from './result-cache.ts';
import { hasTex } from './tex/programs.ts';

/** Enough to spread the cost of a TeX run thin, and few enough that the first rows appear soon. */
const BATCH = 256;
/** Wider than any window. */
const UNLIMITED = 1000;

const asText = (reason: string): Result => ({ engine: 'text', reason, narrowed: false });
const TOO_LONG = asText('The formula is longer than 32 KiB.');
const CLOSED = asText('Typesetting has stopped.');

interface Task {
  readonly request: Request;
  readonly waiters: ((result: Result) => void)[];
}

/** Turns formulas into images in the background, in batches, and answers the layout from memory. */
export class Media implements Drawings {
  readonly #cell: CellStyle;
  readonly #markers: MarkerTable;
  readonly #env: Env;
  readonly #cacheFolder: string;
  readonly #cache: ResultCache;
  readonly #listeners = new Set<() => void>();
  /** In the order asked. A task stays here until its result is in the cache. */
  readonly #tasks = new Map<string, Task>();
  #engines?: Promise<Engine[]>;
  #working?: Promise<void>;
  #saving: Promise<void> = Promise.resolve();
  #closed = false;

  constructor({ cell, markers, env }: { cell: CellStyle; markers: MarkerTable; env: Env }) {
    this.#cell = { ...cell, width: Math.max(1, Math.round(cell.width)), height: Math.max(1, Math.round(cell.height)) };
    this.#markers = markers;
    this.#env = env;
    this.#cacheFolder = join(codexyHome(env), 'cache');
    this.#cache = new ResultCache(this.#cacheFolder, this.#cell, { findTex: () => hasTex(env) });
  }

  formula({ tex, display }: Formula, maxColumns: number): Drawing | 'pending' | 'text' {
    const found = this.#find({ tex, display, maxColumns });
    if ('waiters' in found) return 'pending';
    if (!found.image) return 'text';
    const { columns, baselineRow, stripes } = found.image;
    const rows = stripes.map((stripe) => this.#markers.cells(stripe));
    return rows.every((row) => row !== undefined) ? { columns, baselineRow, rows } : 'text';
  }

  /** Which engine draws the formula, after really typesetting it. */
  async outcome({ tex, display }: Formula, maxColumns = UNLIMITED): Promise<Outcome> {
    const found = this.#find({ tex, display, maxColumns });
    const { engine, reason } = 'waiters' in found ? await new Promise<Result>((to) => found.waiters.push(to)) : found;
    return { engine, reason };
  }

  /** The listener hears when some pending formulas have ended. */
  subscribe(listener: () => void): Unsubscribe {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves when nothing is pending. */
  async idle(): Promise<void> {
    while (this.#working) await this.#working;
  }

  /** Gets ready for a formula that may come soon. A failure here is reported with that formula. */
  warm(): void {
    if (this.#closed) return;
    this.#loadEngines()
      .then(([first]) => first?.warm?.())
      .catch(() => {});
  }

  /** Ends every process. Formulas that were pending become text. */
  async close(): Promise<void> {
    this.#closed = true;
    const engines = await this.#engines?.catch(() => []);
    await Promise.all(engines?.map((engine) => engine.close()) ?? []);
    await this.idle();
    await this.#saving;
  }

  #find(request: Request): Result | Task {
    if (request.tex.length > MAX_FORMULA_BYTES) return TOO_LONG;
    const known = this.#cache.get(request);
    if (known) return known;
    if (Buffer.byteLength(request.tex) > MAX_FORMULA_BYTES) return TOO_LONG;
    if (this.#closed) return CLOSED;
    const key = keyOf(request, true);
    const task = this.#tasks.get(key) ?? { request, waiters: [] };
    this.#tasks.set(key, task);
    this.#working ??= this.#work();
    return task;
  }

  async #work(): Promise<void> {
    try {
      do {
        await nextTurn();
        await this.#runBatch(this.#nextBatch());
      } while (this.#tasks.size > 0);
    } finally {
      this.#working = undefined;
    }
  }

  #nextBatch(): Request[] {
    const batch: Request[] = [];
    for (const { request } of this.#tasks.values()) if (batch.push(request) === BATCH) break;
    return batch;
  }

  async #runBatch(batch: readonly Request[]): Promise<void> {
    const stored = new Map<Request, Result>();
    await Promise.all(
      batch.map(async (request) => {
        const result = this.#closed ? CLOSED : (this.#cache.get(request) ?? (await this.#cache.load(request)));
        if (result) stored.set(request, result);
      }),
    );
    this.#publish(stored);
    const missing = batch.filter((request) => !stored.has(request));
    if (missing.length === 0) return;
    const refused = await this.#typeset(missing).catch((error) => {
      const open = missing.filter((request) => !this.#cache.get(request));
      return new Map(open.map((request) => [request, asText(messageOf(error))]));
    });
    this.#publish(refused);
  }

  /** Publishes images as they come, so that none waits for a later engine. It returns what every engine refused. */
  async #typeset(requests: readonly Request[]): Promise<Map<Request, Result>> {
    const refused = new Map<Request, Result>();
    const unmade = new Set(requests);
    for (const engine of await this.#loadEngines()) {
      const open = [...unmade].filter((request) => engine.takes?.(request) ?? true);
      while (open.length > 0) {
        const part = open.splice(0, engine.batch);
        const answers = this.#closed ? [] : await engine.typeset(part);
        const made = new Map<Request, Result>();
        part.forEach((request, index) => {
          const answer = answers[index];
          const result = answer ? resultOf(engine, answer, refused.get(request)) : CLOSED;
          refused.delete(request);
          if (result.image) unmade.delete(request);
          (result.image ? made : refused).set(request, result);
        });
        this.#publish(made);
        this.#saving = this.#saving.then(() => this.#cache.save(made));
      }
    }
    return refused;
  }

  #publish(results: ReadonlyMap<Request, Result>): void {
    for (const [request, result] of results) {
      const key = keyOf(request, true);
      this.#cache.set(request, result);
      for (const waiter of this.#tasks.get(key)?.waiters ?? []) waiter(result);
      this.#tasks.delete(key);
    }
    if (results.size > 0 && !this.#closed) for (const listener of [...this.#listeners]) listener();
  }

  #loadEngines(): Promise<Engine[]> {
    this.#engines ??= Promise.all([import('./tex/tex-engine.ts'), import('./mathjax/mathjax-engine.ts')]).then(
      ([{ TexEngine }, { MathJaxEngine }]) => [
        new TexEngine({ cell: this.#cell, env: this.#env, cacheFolder: this.#cacheFolder }),
        new TexEngine({ cell: this.#cell, env: this.#env, cacheFolder: this.#cacheFolder, diagrams: true }),
        new MathJaxEngine({ cell: this.#cell, env: this.#env }),
      ],
    );
    return this.#engines;
  }
}

/** An error from TeX itself says it all. That TeX is missing or may not be used leaves the later reason to tell. */
function bothReasons(earlier: string | null | undefined, later: string): string {
  if (!earlier || earlier === later) return later;
  return earlier.startsWith('pdflatex:') ? earlier : `${earlier} ${later}`;
}

function resultOf(engine: Engine, answer: Image | Refusal, earlier: Result | undefined): Result {
  const narrowed = Boolean(answer.narrowed || earlier?.narrowed);
  if ('reason' in answer) return { engine: 'text', reason: bothReasons(earlier?.reason, answer.reason), narrowed };
  return { engine: engine.name, reason: earlier?.reason ?? null, image: answer, narrowed };
}
