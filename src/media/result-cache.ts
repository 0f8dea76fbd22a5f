import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { CellStyle } from '../terminal/drawing.ts';
import { DiskCache } from './disk-cache.ts';
import type { Image, Request, Result } from './engine.ts';

/** Raise it when the same formula would be drawn or stored differently. Older entries then age out. */
const VERSION = 2;
const MEMORY_BYTES = 24 << 20;
const DISK_BYTES = 64 << 20;
/** About what the objects around an entry's bytes take. */
const ENTRY_OVERHEAD = 400;
/** TeX may have failed for a passing reason, or for want of a package, so it is asked again after this long. */
const FALLBACK_LIFETIME_MS = 24 * 3600_000;

/**
 * Results in memory, and those with an image on disk too. A refusal is not stored there, since installing TeX
 * or a package may cure it. A formula that needed no narrowing is stored once for all widths.
 * MathJax's images give way to a TeX that has been installed since.
 */
export class ResultCache {
  readonly #memory: LRUCache<string, Result>;
  readonly #disk: DiskCache;
  readonly #prefix: string;
  readonly #findTex: () => boolean;
  #hasTex?: boolean;

  constructor(
    cacheFolder: string,
    cell: CellStyle,
    { memoryBytes = MEMORY_BYTES, findTex = (): boolean => false } = {},
  ) {
    this.#findTex = findTex;
    this.#memory = new LRUCache({ maxSize: memoryBytes, sizeCalculation: sizeOf });
    this.#disk = new DiskCache(join(cacheFolder, 'formulas'), DISK_BYTES);
    this.#prefix = `${VERSION} ${cell.width}x${cell.height} ${cell.foreground} `;
  }

  get(request: Request): Result | undefined {
    const anyWidth = this.#memory.get(keyOf(request, false));
    return anyWidth && fits(anyWidth, request) ? anyWidth : this.#memory.get(keyOf(request, true));
  }

  set(request: Request, result: Result): void {
    this.#memory.set(keyOf(request, result.narrowed), result);
  }

  async load(request: Request): Promise<Result | undefined> {
    for (const narrowed of [false, true]) {
      const bytes = await this.#disk.read(this.#prefix + keyOf(request, narrowed));
      if (!bytes) continue;
      const { madeAt, hadTex, ...result } = decode(bytes);
      const superseded =
        result.engine === 'mathjax' &&
        (Math.abs(Date.now() - madeAt) > FALLBACK_LIFETIME_MS || hadTex !== this.#texIsThere());
      if (!superseded && fits(result, request)) return result;
    }
    return undefined;
  }

  async save(results: ReadonlyMap<Request, Result>): Promise<void> {
    const origin = { madeAt: Date.now(), hadTex: this.#texIsThere() };
    return this.#disk.write(
      [...results].flatMap(([request, result]) =>
        result.image
          ? [[this.#prefix + keyOf(request, result.narrowed), encode({ ...result, ...origin })] as const]
          : [],
      ),
    );
  }

  #texIsThere(): boolean {
    this.#hasTex ??= this.#findTex();
    return this.#hasTex;
  }
}

export function keyOf({ tex, display, maxColumns }: Request, narrowed: boolean): string {
  return `${display ? 'display' : 'inline'} ${narrowed ? maxColumns : 'any'} ${tex}`;
}

function fits({ image }: Result, { maxColumns }: Request): boolean {
  return !image || image.columns <= maxColumns;
}

function sizeOf({ image }: Result, key: string): number {
  return (image?.stripes ?? []).reduce((sum, { png }) => sum + png.length, ENTRY_OVERHEAD + key.length * 2);
}

type Entry = Result & { madeAt: number; hadTex: boolean };
type Stored = Omit<Entry, 'image'> & { image: Omit<Image, 'stripes'> & { stripes: string[] } };

function encode(result: Entry): Buffer {
  const stripes = result.image?.stripes.map(({ png }) => png.toString('base64'));
  return Buffer.from(JSON.stringify({ ...result, image: { ...result.image, stripes } }));
}

/** The checksum and the version in the key vouch for the shape. */
function decode(bytes: Buffer): Entry {
  const { image, ...rest }: Stored = JSON.parse(bytes.toString());
  const stripes = image.stripes.map((png) => ({ columns: image.columns, png: Buffer.from(png, 'base64') }));
  return { ...rest, image: { ...image, stripes } };
}
