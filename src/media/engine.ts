import type { Formula, Stripe } from '../terminal/drawing.ts';

/** A finished image, one stripe for each row. */
export interface Image {
  readonly stripes: readonly Stripe[];
  readonly columns: number;
  readonly baselineRow: number;
  /** It was shrunk or broken into lines to fit, so it is right for that one width only. */
  readonly narrowed: boolean;
}

/** Why an engine made no image. */
export interface Refusal {
  readonly reason: string;
  /** It might succeed with more columns. */
  readonly narrowed?: boolean;
}

export interface Request extends Formula {
  readonly maxColumns: number;
}

export type EngineName = 'pdflatex' | 'mathjax';

/** A way to typeset. Engines are tried in order, each on what the earlier ones refused. */
export interface Engine {
  readonly name: EngineName;
  /** The most requests that it is given at once. Their images are shown before it gets more. */
  readonly batch: number;
  /** Without it, every formula is offered. */
  takes?(request: Request): boolean;
  /** One answer for each request, in order. It is not called again before it resolves. */
  typeset(requests: readonly Request[]): Promise<(Image | Refusal)[]>;
  warm?(): Promise<void>;
  close(): Promise<void>;
}

/** What became of a formula. `reason` says why an earlier engine was not used. */
export interface Outcome {
  readonly engine: EngineName | 'text';
  readonly reason: string | null;
}

export interface Result extends Outcome {
  readonly image?: Image;
  readonly narrowed: boolean;
}
