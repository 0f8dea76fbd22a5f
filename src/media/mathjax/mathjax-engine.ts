import { messageOf } from '../../base/errors.ts';
import type { Env } from '../../base/paths.ts';
import type { CellStyle } from '../../terminal/drawing.ts';
import type { Engine, Image, Refusal, Request } from '../engine.ts';
import { type Caps, WorkerProcess } from '../worker-process.ts';

/** What the worker is sent. It replies with an image or a refusal. */
export interface Job {
  readonly request: Request;
  readonly cell: CellStyle;
  readonly wallMs: number;
}

const CAPS: Caps = { wallMs: 5000, heapMegabytes: 256 };

/** Typesets with MathJax in a worker. */
export class MathJaxEngine implements Engine {
  readonly name = 'mathjax';
  readonly batch = 32;
  readonly #cell: CellStyle;
  readonly #wallMs: number;
  readonly #worker: WorkerProcess<Job, Image | Refusal>;

  constructor({ cell, env, caps = CAPS }: { cell: CellStyle; env: Env; caps?: Caps }) {
    this.#cell = cell;
    this.#wallMs = caps.wallMs;
    this.#worker = new WorkerProcess({ name: 'MathJax', folder: 'mathjax', env, caps });
  }

  async typeset(requests: readonly Request[]): Promise<(Image | Refusal)[]> {
    const answers: (Image | Refusal)[] = [];
    try {
      for (const request of requests) {
        const answer = await this.#worker.ask({ request, cell: this.#cell, wallMs: this.#wallMs });
        answers.push('reason' in answer ? answer : withOwnBytes(answer));
      }
    } catch (error) {
      while (answers.length < requests.length) answers.push({ reason: messageOf(error) });
    }
    return answers;
  }

  close(): Promise<void> {
    return this.#worker.close();
  }
}

/** A message's buffers are views of the channel's, which the cache would keep alive. */
function withOwnBytes(image: Image): Image {
  const stripes = image.stripes.map(({ columns, png }) => ({ columns, png: Buffer.alloc(png.length, png) }));
  return { ...image, stripes };
}
