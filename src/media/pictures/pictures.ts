import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Env } from '../../base/paths.ts';
import { type Found, findFile, findInline, isInline, pathsOf, reasonOf } from '../../base/picture-files.ts';
import { Store } from '../../base/store.ts';
import type { CellStyle, Machine, Picture, PicturePlace, ShownPicture, Stripe } from '../../terminal/drawing.ts';
import type { MarkerTable } from '../../terminal/markers.ts';
import { type Bounds, cutStripes, drawForPage, isPdf, measure, type Patience } from './decode.ts';

/** The columns keep a stripe under the 1 MiB that a terminal takes in one sequence. */
const LARGEST: Bounds = { columns: 100, rows: 20 };
const PAGE_ROOM = { width: 1600, height: 1600 };
const MEMORY_BYTES = 32 << 20;
const TIMEOUT_MS = 10_000;
const ENTRY_OVERHEAD = 400;
/** A place that does not say how fresh a picture must be has it looked at again this often, in the background. */
const RECHECK_MS = 1000;

interface Result {
  readonly path?: string;
  readonly version?: string;
  readonly stripes?: readonly Stripe[];
  readonly reason?: string;
  /** When the file was looked at. */
  readonly checkedAt: number;
}

interface Request {
  readonly source: string;
  readonly paths: readonly string[];
  readonly bounds: Bounds;
  readonly machine?: Machine;
}

export interface PicturesOptions {
  /** Missing in text mode, where a picture is only checked. */
  readonly canvas?: {
    readonly cell: CellStyle;
    readonly markers: MarkerTable;
    /** A picture is pending until this has been done for each of its stripes. */
    readonly prepare?: (stripe: Stripe) => Promise<void>;
  };
  readonly env: Env;
  readonly memoryBytes?: number;
  readonly timeoutMs?: number;
}

/** Reads and decodes pictures in the background, one at a time, and answers the layout from memory. */
export class Pictures {
  /** Counts up when a pending picture has ended, or a known one has changed. */
  readonly progress = new Store(0);
  readonly #canvas: PicturesOptions['canvas'];
  readonly #env: Env;
  readonly #cache: LRUCache<string, Result>;
  /** A paragraph keeps its results until it settles. One that outweighs the cache would otherwise wait for ever. */
  readonly #held = new WeakMap<Picture, Map<string, Result>>();
  readonly #digests = new LRUCache<string, string>({ maxSize: MEMORY_BYTES, sizeCalculation: (_, url) => url.length });
  readonly #tasks = new Map<string, { awaited: boolean; done: Promise<Result> }>();
  readonly #closing = new AbortController();
  readonly #timeoutMs: number;
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ canvas, env, memoryBytes = MEMORY_BYTES, timeoutMs = TIMEOUT_MS }: PicturesOptions) {
    this.#canvas = canvas;
    this.#env = env;
    this.#timeoutMs = timeoutMs;
    this.#cache = new LRUCache({ maxSize: memoryBytes, sizeCalculation: sizeOf });
  }

  get cachedBytes(): number {
    return this.#cache.calculatedSize;
  }

  picture(picture: Picture, place: PicturePlace): ShownPicture | 'pending' {
    const request = this.#requestOf(picture, place);
    if (!request) return {};
    const key = this.#keyOf(request);
    const held = this.#held.get(picture) ?? new Map<string, Result>();
    this.#held.set(picture, held);
    const result = held.get(key) ?? this.#cache.get(key);
    if (!result || result.checkedAt < (place.since ?? 0)) {
      if (this.#closed) return {};
      this.#start(key, request, true);
      return 'pending';
    }
    held.set(key, result);
    if (place.since === undefined && result.checkedAt < performance.now() - RECHECK_MS)
      this.#start(key, request, false);
    const { reason, stripes } = result;
    const path = place.machine ? undefined : result.path;
    if (!stripes) return { path, reason };
    const rows = stripes.map((stripe) => this.#canvas?.markers.cells(stripe));
    if (!rows.every((row) => row !== undefined)) return { path, reason: 'too many pictures at once' };
    return { path, drawing: { columns: stripes[0]?.columns ?? 0, rows, baselineRow: 0 } };
  }

  /** Whether the picture can be drawn, after really decoding it. */
  async outcome(picture: Picture, place: PicturePlace): Promise<{ shown: boolean; reason: string | null }> {
    const request = this.#requestOf(picture, place);
    if (!request) return { shown: false, reason: 'a remote picture is never fetched' };
    const { stripes, reason } = await this.#start(this.#keyOf(request), request, true);
    return { shown: stripes !== undefined, reason: reason ?? null };
  }

  /** The picture for a web page, as a data URL, or why there is none. A remote one has neither. */
  async forPage(
    { source }: Picture,
    place: Pick<PicturePlace, 'folder' | 'machine'>,
  ): Promise<{ url?: string; reason?: string }> {
    const request = this.#requestOf({ source }, { ...place, maxColumns: LARGEST.columns });
    if (!request) return {};
    const patience = { timeoutMs: this.#timeoutMs, signal: this.#closing.signal };
    try {
      const { bytes, size } = await this.#decodable(await (await this.#find(request)).read(), patience);
      return { url: await drawForPage(bytes, size, PAGE_ROOM, patience) };
    } catch (error) {
      return { reason: reasonOf(error) };
    }
  }

  /** What is pending is dropped. */
  close(): void {
    this.#closing.abort();
  }

  get #closed(): boolean {
    return this.#closing.signal.aborted;
  }

  #requestOf(
    { source }: Picture,
    { folder, machine, maxColumns, maxRows = LARGEST.rows }: PicturePlace,
  ): Request | undefined {
    const paths = pathsOf(source, folder, machine ? { HOME: machine.home } : this.#env);
    if (paths.length === 0 && !isInline(source)) return undefined;
    const within = (wanted: number, most: number) => Math.max(1, Math.min(wanted, most));
    const bounds = { columns: within(maxColumns, LARGEST.columns), rows: within(maxRows, LARGEST.rows) };
    return { source, paths, machine, bounds: this.#canvas ? bounds : LARGEST };
  }

  #keyOf({ source, paths, bounds, machine }: Request): string {
    return `${bounds.columns}x${bounds.rows} ${machine?.name} ${paths.join('\0') || this.#digestOf(source)}`;
  }

  #digestOf(url: string): string {
    const digest = this.#digests.get(url) ?? createHash('sha256').update(url).digest('base64');
    this.#digests.set(url, digest);
    return digest;
  }

  #start(key: string, request: Request, awaited: boolean): Promise<Result> {
    const task = this.#tasks.get(key) ?? {
      awaited,
      done: this.#queue.then(async (): Promise<Result> => {
        const known = this.#cache.get(key);
        const result = await this.#load(request, known);
        this.#cache.set(key, result);
        this.#tasks.delete(key);
        const changed = result.version !== known?.version || result.reason !== known?.reason;
        if ((task.awaited || changed) && !this.#closed) this.progress.set(this.progress.get() + 1);
        return result;
      }),
    };
    task.awaited ||= awaited;
    if (!this.#tasks.has(key)) this.#queue = task.done;
    this.#tasks.set(key, task);
    return task.done;
  }

  async #find({ source, paths, machine }: Request): Promise<Found> {
    return paths.length > 0 ? (machine?.find ?? findFile)(paths) : findInline(source);
  }

  async #decodable(file: Buffer, patience: Patience) {
    const bytes = isPdf(file) ? await (await import('./pdf.ts')).firstPage(file, this.#env, patience) : file;
    return { bytes, size: await measure(bytes) };
  }

  async #load(request: Request, known: Result | undefined): Promise<Result> {
    const { paths, bounds } = request;
    let seen: Result = { path: paths[0], checkedAt: performance.now() };
    if (this.#closed) return seen;
    try {
      const { path, version, read } = await this.#find(request);
      seen = { ...seen, path, version };
      if (known?.version === version) return { ...known, ...seen };
      const patience = { timeoutMs: this.#timeoutMs, signal: this.#closing.signal };
      const file = await read();
      if (!this.#canvas && isPdf(file)) return seen;
      const { bytes, size } = await this.#decodable(file, patience);
      const stripes = this.#canvas && (await cutStripes(bytes, size, bounds, this.#canvas.cell, patience));
      for (const stripe of stripes ?? []) if (!this.#closed) await this.#canvas?.prepare?.(stripe);
      return { ...seen, stripes };
    } catch (error) {
      return { ...seen, reason: reasonOf(error) };
    }
  }
}

function sizeOf({ stripes = [] }: Result, key: string): number {
  return stripes.reduce((sum, { png }) => sum + png.length, ENTRY_OVERHEAD + key.length * 4);
}
