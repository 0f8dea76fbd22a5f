import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import { rewrite } from '../../math/rewrite.ts';
import { hasDiagram } from '../../math/tikzcd.ts';
import type { CellStyle, Stripe } from '../../terminal/drawing.ts';
import type { Engine, Image, Refusal, Request } from '../engine.ts';
import { type Box, type Fit, fitBox, wrapWidth } from '../fit.ts';
import { StripeCutter } from '../stripes.ts';
import { objectionTo } from './allowlist.ts';
import { diagramTex } from './diagram.ts';
import { RunFailure, type TexRun } from './run.ts';
import { RunSupply, type TexOptions } from './run-supply.ts';
import { packSheet } from './sheet.ts';

/** Cutting stripes gives way to key presses this often. */
const SLICE_MS = 5;
/** A batch this large is a sign of more to come. */
const LARGE_BATCH = 64;

/** A formula that has been rewritten and allowed, on its way to an answer. */
interface Job extends Request {
  readonly index: number;
  answer?: Image | Refusal;
}

/** Typesets with pdflatex and pdftocairo, a batch to a run. */
export class TexEngine implements Engine {
  readonly name = 'pdflatex';
  readonly batch = Number.POSITIVE_INFINITY;
  readonly #cell: CellStyle;
  readonly #supply: RunSupply;
  readonly #cutter: StripeCutter;
  readonly #diagrams: boolean;

  constructor(options: TexOptions) {
    this.#cell = options.cell;
    this.#supply = new RunSupply(options);
    this.#cutter = new StripeCutter(options.cell);
    this.#diagrams = options.diagrams ?? false;
  }

  takes({ tex }: Request): boolean {
    return hasDiagram(tex) === this.#diagrams;
  }

  async typeset(requests: readonly Request[]): Promise<(Image | Refusal)[]> {
    const jobs = requests.map((request, index): Job => {
      const tex = (this.#diagrams ? diagramTex : formulaTex)(request.tex);
      return typeof tex === 'string' ? { ...request, tex, index } : { ...request, index, answer: tex };
    });
    let failure = '';
    if (jobs.some((job) => !job.answer)) {
      try {
        await this.#settle(jobs, true);
        // Starting a process blocks for a moment, so the next run starts after these results are drawn.
        if (!this.#diagrams) setTimeout(() => this.#supply.prepare().catch(() => {}), 1).unref();
      } catch (error) {
        failure = messageOf(error);
      }
    }
    return jobs.map((job) => job.answer ?? { reason: failure });
  }

  async warm(): Promise<void> {
    await this.#supply.prepare();
  }

  close(): Promise<void> {
    return this.#supply.close();
  }

  /** Runs TeX until every job has an answer. Each failure either answers one or splits the batch. */
  async #settle(all: readonly Job[], mayRebuild: boolean): Promise<void> {
    for (let jobs = unanswered(all); jobs.length > 0; jobs = unanswered(jobs)) {
      const run = await this.#supply.take();
      const failure = await this.#attempt(run, jobs).then(
        () => void this.#supply.discard(run),
        (error) => this.#supply.discard(run).then(() => asFailure(error)),
      );
      if (!failure) continue;
      if (failure.kind === 'rasteriser') throw failure;
      if (failure.kind === 'start') {
        if (!mayRebuild) throw failure;
        await this.#supply.rebuild();
        return this.#settle(jobs, false);
      }
      const culprit = jobs.length === 1 ? jobs[0] : jobs.find((job) => job.index === failure.culprit);
      if (culprit && (failure.kind === 'error' || jobs.length === 1)) culprit.answer = { reason: failure.message };
      else await this.#settle(culprit ? [culprit] : jobs.slice(0, jobs.length >> 1), mayRebuild);
    }
  }

  async #attempt(run: TexRun, jobs: readonly Job[]): Promise<void> {
    const { boxes, wrapped } = await this.#measure(run, jobs);
    const fits = new Map<number, Fit>();
    for (const [job, box] of boxes) {
      const fit = fitBox(box, job, this.#cell);
      const narrowed = fit.narrowed || wrapped.has(job);
      if ('reason' in fit) job.answer = { ...fit, narrowed };
      else fits.set(job.index, { ...fit, narrowed });
    }
    if (fits.size === 0) return;
    const sheet = packSheet(fits, this.#cell);
    if (jobs.length >= LARGE_BATCH) this.#supply.prepare().catch(() => {});
    const raster = await run.draw(sheet);
    const slots = new Map(sheet.slots.map((slot) => [slot.index, slot]));
    let sliceEnd = performance.now() + SLICE_MS;
    for (const job of jobs) {
      const slot = slots.get(job.index);
      if (!slot) continue;
      const stripes: Stripe[] = [];
      for (let row = 0; row < slot.rows; row++) {
        stripes.push(this.#cutter.cut(raster, slot, row));
        if (performance.now() < sliceEnd) continue;
        await nextTurn();
        sliceEnd = performance.now() + SLICE_MS;
      }
      job.answer = { columns: slot.columns, baselineRow: slot.baselineRow, narrowed: slot.narrowed, stripes };
    }
  }

  /** Sets every formula on one line, and then again on several those that came out far too wide. */
  async #measure(run: TexRun, jobs: readonly Job[]): Promise<{ boxes: Map<Job, Box>; wrapped: Set<Job> }> {
    const boxes = zip(jobs, await run.measure(jobs));
    const wide = [...boxes].flatMap(([job, box]) => {
      const wrapAt = wrapWidth(box, job.maxColumns, this.#cell);
      return wrapAt ? [{ job, setting: { ...job, wrapAt } }] : [];
    });
    const wrapped = wide.map(({ job }) => job);
    const rewrapped = zip(wrapped, await run.measure(wide.map(({ setting }) => setting)));
    return { boxes: new Map([...boxes, ...rewrapped]), wrapped: new Set(wrapped) };
  }
}

function formulaTex(source: string): string | Refusal {
  const tex = rewrite(source);
  const reason = objectionTo(tex);
  return reason ? { reason } : tex;
}

function unanswered(jobs: readonly Job[]): Job[] {
  return jobs.filter((job) => !job.answer);
}

function zip(jobs: readonly Job[], boxes: readonly Box[]): Map<Job, Box> {
  return new Map(jobs.flatMap((job, at) => (boxes[at] ? [[job, boxes[at]] as const] : [])));
}

function asFailure(error: unknown): RunFailure {
  return error instanceof RunFailure ? error : new RunFailure(messageOf(error), 'error');
}
