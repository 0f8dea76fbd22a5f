import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Env } from '../../base/paths.ts';
import type { CellStyle } from '../../terminal/drawing.ts';
import type { Caps } from './capped-process.ts';
import { findFormat } from './format.ts';
import { needProgram } from './programs.ts';
import { TexRun } from './run.ts';
import { WorkFolders } from './work-folder.ts';

/** A waiting TeX holds tens of megabytes, which a window that is left open should give back. */
const SPARE_LIFETIME_MS = 10 * 60_000;
/** How long a missing or broken TeX is not tried again. */
const RETRY_MS = 60_000;

export interface TexOptions {
  readonly cell: CellStyle;
  readonly env: Env;
  readonly cacheFolder: string;
  readonly caps?: Caps;
  /** For commutative diagrams alone. They have their own format, since TikZ would slow every other formula. */
  readonly diagrams?: boolean;
}

interface Toolchain {
  readonly pdflatex: string;
  readonly pdftocairo: string;
  readonly format: string;
}

/** Owns the TeX processes and their folders, and keeps one run waiting. */
export class RunSupply {
  readonly #options: TexOptions;
  readonly #folders: WorkFolders;
  readonly #closing = new AbortController();
  readonly #runs = new Set<TexRun>();
  #toolchain?: Promise<Toolchain>;
  #spare?: Promise<TexRun>;
  #retirement?: NodeJS.Timeout;

  constructor(options: TexOptions) {
    this.#options = options;
    this.#folders = new WorkFolders([resolve(options.env.TMPDIR || tmpdir()), join(options.cacheFolder, 'work')]);
  }

  /** Has a run waiting. It rejects, with the reason, when TeX cannot be used. */
  prepare(): Promise<TexRun> {
    clearTimeout(this.#retirement);
    this.#retirement = setTimeout(() => this.#retireSpare(), SPARE_LIFETIME_MS).unref();
    this.#spare ??= this.#start();
    return this.#spare;
  }

  /** A run for one batch, to be given back to `discard`. */
  async take(): Promise<TexRun> {
    const spare = this.#spare;
    this.#spare = undefined;
    const run = await spare?.catch(() => undefined);
    if (run?.waiting) return run;
    if (run) await this.discard(run);
    return this.#start();
  }

  async discard(run: TexRun): Promise<void> {
    await run.stop();
    await this.#folders.remove(run.folder);
    this.#runs.delete(run);
  }

  /** For a format that is damaged or gone, or a TeX that was replaced. */
  async rebuild(): Promise<void> {
    await this.#retireSpare();
    this.#toolchain = this.#findToolchain(true);
    await this.#toolchain;
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('Typesetting has stopped.'));
    clearTimeout(this.#retirement);
    await Promise.allSettled([this.#toolchain, this.#spare]);
    await Promise.all([...this.#runs].map((run) => this.discard(run)));
    this.#folders.removeAll();
  }

  async #retireSpare(): Promise<void> {
    const spare = this.#spare;
    this.#spare = undefined;
    await spare?.then((run) => this.discard(run)).catch(() => {});
  }

  async #start(): Promise<TexRun> {
    const { signal } = this.#closing;
    signal.throwIfAborted();
    this.#toolchain ??= this.#findToolchain(false);
    const toolchain = await this.#toolchain;
    const folder = await this.#folders.make();
    if (signal.aborted) await this.#folders.remove(folder);
    signal.throwIfAborted();
    const { cell, caps, diagrams } = this.#options;
    const run = new TexRun({ ...toolchain, folder, cell, caps, erases: diagrams });
    this.#runs.add(run);
    return run;
  }

  async #findToolchain(rebuild: boolean): Promise<Toolchain> {
    const { env, cacheFolder, diagrams } = this.#options;
    try {
      const pdflatex = needProgram('pdflatex', env);
      const pdftocairo = needProgram('pdftocairo', env);
      const options = {
        pdflatex,
        cacheFolder,
        rebuild,
        diagrams,
        folders: this.#folders,
        signal: this.#closing.signal,
      };
      const [format] = await Promise.all([findFormat(options), this.#folders.sweep()]);
      return { pdflatex, pdftocairo, format };
    } catch (error) {
      setTimeout(() => {
        this.#toolchain = undefined;
      }, RETRY_MS).unref();
      throw error;
    }
  }
}
