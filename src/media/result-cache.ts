import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { CellStyle } from '../terminal/drawing.ts';
import { DiskCache } from './disk-cache.ts';
import type { Image, Request, Result } from './engine.ts';

/** Raise it when the same formula would be drawn or stored differently. Older entries then age out. */
const VERSION = 1;
const MEMORY_BYTES = 24 << 20;
const DISK_BYTES = 64 << 20;
/** About what the objects around an entry's bytes take. */
const ENTRY_OVERHEAD = 400;

/**
 * Results in memory, and those with an image on disk too. A refusal is not stored there, since installing TeX
 * or a package may cure it. A formula that needed no narrowing is stored once for all widths.
 */
export class ResultCache {
  readonly #memory: LRUCache<string, Result>;
  readonly #disk: DiskCache;
  readonly #prefix: string;

  constructor(cacheFolder: string, cell: CellStyle, { memoryBytes = MEMORY_BYTES, diskBytes = DISK_BYTES } = {}) {
    this.#memory = new LRUCache({ maxSize: memoryBytes, sizeCalculation: sizeOf });
    this.#disk = new DiskCache(join(cacheFolder, 'formulas'), diskBytes);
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
      const result = bytes && decode(bytes);
      if (result && fits(result, request)) return result;
    }
    return undefined;
  }

  save(results: ReadonlyMap<Request, Result>): Promise<void> {
    return this.#disk.write(
      [...results].flatMap(([request, result]) =>
        result.image ? [[this.#prefix + keyOf(request, result.narrowed), encode(result)] as const] : [],
      ),
    );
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

type Stored = Omit<Result, 'image'> & { image: Omit<Image, 'stripes'> & { stripes: string[] } };

function encode(result: Result): Buffer {
  const stripes = result.image?.stripes.map(({ png }) => png.toString('base64'));
  return Buffer.from(JSON.stringify({ ...result, image: { ...result.image, stripes } }));
}

/** The checksum and the version in the key vouch for the shape. */
function decode(bytes: Buffer): Result {
  const { image, ...rest }: Stored = JSON.parse(bytes.toString());
  const stripes = image.stripes.map((png) => ({ columns: image.columns, png: Buffer.from(png, 'base64') }));
  return { ...rest, image: { ...image, stripes } };
}
