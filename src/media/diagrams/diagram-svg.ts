import { messageOf } from '../../base/errors.ts';
import { DIAGRAM_TOO_LONG, type Diagram } from '../../terminal/drawing.ts';
import { diagramWorker, isTooLong, type SvgAnswer, type SvgJob, type Theme } from './jobs.ts';

const THEMES = {
  light: { foreground: [24, 24, 28], background: [255, 255, 255] },
  dark: { foreground: [229, 229, 229], background: [24, 24, 28] },
} satisfies Record<string, Theme>;
/** Calls that follow each other share a worker, which then ends by itself and keeps no process alive. */
const IDLE_MS = 2000;

let worker: ReturnType<typeof diagramWorker<SvgJob>> | undefined;

/** A diagram as an SVG with a transparent background, to be shown as an image. It never rejects. */
export async function diagramSvg(diagram: Diagram, theme: keyof typeof THEMES): Promise<SvgAnswer> {
  if (isTooLong(diagram)) return { reason: DIAGRAM_TOO_LONG };
  worker ??= diagramWorker<SvgJob>(process.env, { idleMs: IDLE_MS });
  return worker.ask({ diagram, theme: THEMES[theme] }).catch((error) => ({ reason: messageOf(error) }));
}
