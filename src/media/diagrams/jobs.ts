// What the diagram worker is asked, and what it answers.
import type { Env } from '../../base/paths.ts';
import { type CellStyle, type Diagram, MAX_DIAGRAM_BYTES } from '../../terminal/drawing.ts';
import type { Rgb } from '../../terminal/replies.ts';
import { type Caps, WorkerProcess } from '../worker-process.ts';

export const CAPS: Caps = { wallMs: 5000, heapMegabytes: 512 };

export interface Theme {
  readonly foreground: Rgb;
  readonly background: Rgb;
}

export interface TerminalJob {
  readonly diagram: Diagram;
  readonly maxColumns: number;
  /** Missing where the terminal has no images. */
  readonly canvas?: { readonly cell: CellStyle; readonly background: Rgb };
}

export interface SvgJob {
  readonly diagram: Diagram;
  readonly theme: Theme;
}

/** It is plain JSON, so the disk cache stores it as it is. */
export interface TerminalAnswer {
  /** A PNG in base64 for each row. */
  readonly image?: { readonly columns: number; readonly pngs: readonly string[] };
  readonly text?: readonly string[];
  readonly reason?: string;
}

export type SvgAnswer =
  { readonly svg: string; readonly width: number; readonly height: number } | { readonly reason: string };

export const isTooLong = ({ source }: Diagram) => Buffer.byteLength(source) > MAX_DIAGRAM_BYTES;

export function diagramWorker<Job extends TerminalJob | SvgJob>(
  env: Env,
  { caps = CAPS, idleMs }: { caps?: Caps; idleMs?: number },
) {
  type Answer = Job extends SvgJob ? SvgAnswer : TerminalAnswer;
  return new WorkerProcess<Job, Answer>({ name: 'The layout', folder: 'diagrams', env, caps, idleMs });
}
