import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../base/errors.ts';
import { codexyHome, type Env } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import { DIAGRAM_TOO_LONG, type Diagram, type ShownDiagram, type Stripe } from '../../terminal/drawing.ts';
import type { MarkerTable } from '../../terminal/markers.ts';
import { DiskCache } from '../disk-cache.ts';
import type { Caps } from '../worker-process.ts';
import { diagramWorker, isTooLong, type TerminalAnswer, type TerminalJob } from './jobs.ts';

/** Raise it when the same diagram would be drawn or stored differently, as after an upgrade of its library. */
const VERSION = 1;
const MEMORY_BYTES = 32 << 20;
const DISK_BYTES = 64 << 20;
const ENTRY_OVERHEAD = 400;

interface Result extends Omit<TerminalAnswer, 'image'> {
  readonly stripes?: readonly Stripe[];
}

interface Options {
  /** Missing in text mode. */
  readonly canvas?: TerminalJob['canvas'] & {
    readonly markers: MarkerTable;
    /** A diagram is pending until this has been done for each of its stripes. */
    readonly prepare?: (stripe: Stripe) => Promise<void>;
  };
  readonly env: Env;
  readonly caps?: Caps;
}

/** Draws diagrams in a worker, one at a time, and answers the layout from memory. */
export class Diagrams {
  /** Counts up when a pending diagram has ended. */
  readonly progress = new Store(0);
  readonly #canvas: Options['canvas'];
  readonly #worker: ReturnType<typeof diagramWorker<TerminalJob>>;
  readonly #memory = new LRUCache<string, Result>({ maxSize: MEMORY_BYTES, sizeCalculation: sizeOf });
  readonly #disk: DiskCache;
  readonly #tasks = new Map<string, Promise<Result>>();
  #saving: Promise<void> = Promise.resolve();
  #closed = false;

  constructor({ canvas, env, caps }: Options) {
    this.#canvas = canvas;
    this.#worker = diagramWorker<TerminalJob>(env, { caps });
    this.#disk = new DiskCache(join(codexyHome(env), 'cache', 'diagrams'), DISK_BYTES);
  }

  diagram(diagram: Diagram, maxColumns: number): ShownDiagram | 'pending' {
    const found = this.#find(diagram, maxColumns);
    if (found instanceof Promise) return 'pending';
    const { stripes, text, reason } = found;
    if (!stripes) return { text, reason };
    const rows = stripes.map((stripe) => this.#canvas?.markers.cells(stripe));
    if (!rows.every((row) => row !== undefined)) return { reason: 'There are too many images at once.' };
    return { drawing: { columns: stripes[0]?.columns ?? 0, rows, baselineRow: 0 } };
  }

  /** How the diagram is shown, after really drawing it. */
  async outcome(
    diagram: Diagram,
    maxColumns: number,
  ): Promise<{ shown: 'image' | 'text' | 'source'; reason?: string }> {
    const { stripes, text, reason } = await this.#find(diagram, maxColumns);
    return { shown: stripes ? 'image' : text ? 'text' : 'source', reason };
  }

  /** Ends the worker. Diagrams that were pending stay source. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#worker.close();
    await this.#saving;
  }

  #find(diagram: Diagram, maxColumns: number): Result | Promise<Result> {
    if (isTooLong(diagram)) return { reason: DIAGRAM_TOO_LONG };
    if (diagram.language === 'dot' && !this.#canvas) return {};
    const key = `${diagram.language} ${maxColumns} ${diagram.source}`;
    const known = this.#memory.get(key) ?? (this.#closed ? {} : this.#tasks.get(key));
    if (known) return known;
    const task = this.#draw(diagram, maxColumns)
      .catch((error) => ({ reason: messageOf(error) }))
      .then((result) => {
        this.#memory.set(key, result);
        this.#tasks.delete(key);
        if (!this.#closed) this.progress.set(this.progress.get() + 1);
        return result;
      });
    this.#tasks.set(key, task);
    return task;
  }

  async #draw({ language, source }: Diagram, maxColumns: number): Promise<Result> {
    const canvas = this.#canvas && { cell: this.#canvas.cell, background: this.#canvas.background };
    const { image, ...rest } = await this.#answer({ diagram: { language, source }, maxColumns, canvas });
    const stripes = image?.pngs.map((png) => ({ columns: image.columns, png: Buffer.from(png, 'base64') }));
    for (const stripe of stripes ?? []) if (!this.#closed) await this.#canvas?.prepare?.(stripe);
    return { ...rest, stripes };
  }

  async #answer(job: TerminalJob): Promise<TerminalAnswer> {
    // A Gantt chart marks the present day.
    const day = /\bgantt\b/.test(job.diagram.source) && new Date().toDateString();
    const key = JSON.stringify([VERSION, day, job]);
    const stored = await this.#disk.read(key);
    // The checksum and the version in the key vouch for the shape.
    if (stored) return JSON.parse(stored.toString());
    const answer = await this.#worker.ask(job);
    // What went wrong may pass: the machine was busy, or lacked a font.
    if (!answer.reason)
      this.#saving = this.#saving.then(() => this.#disk.write([[key, Buffer.from(JSON.stringify(answer))]]));
    return answer;
  }
}

function sizeOf({ stripes = [], text = [] }: Result, key: string): number {
  const letters = text.reduce((sum, { length }) => sum + length, key.length);
  return stripes.reduce((sum, { png }) => sum + png.length, ENTRY_OVERHEAD + letters * 2);
}
