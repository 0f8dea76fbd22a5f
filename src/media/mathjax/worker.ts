// The entry of the MathJax process, which scripts/build.ts bundles as dist/mathjax/worker.js.
import { messageOf } from '../../base/errors.ts';
import type { Image, Refusal } from '../engine.ts';
import { fitBox, wrapWidth } from '../fit.ts';
import { answerJobs, within } from '../worker-jobs.ts';
import { convert } from './convert.ts';
import type { Job } from './mathjax-engine.ts';
import { characterWithoutFont, rasterise } from './rasterise.ts';

async function draw({ request, cell, wallMs }: Job): Promise<Image | Refusal> {
  const oneLine = within(2 * wallMs, () => convert(request));
  const wrapAt = wrapWidth(oneLine.box, request.maxColumns, cell);
  const figure = wrapAt ? within(2 * wallMs, () => convert(request, wrapAt)) : oneLine;
  const fit = fitBox(figure.box, request, cell);
  const narrowed = fit.narrowed || wrapAt !== undefined;
  if ('reason' in fit) return { ...fit, narrowed };
  const missing = await characterWithoutFont(figure.text);
  if (missing) return { reason: `No installed font can draw ${missing} in a formula.` };
  return { columns: fit.columns, baselineRow: fit.baselineRow, narrowed, stripes: await rasterise(figure, fit, cell) };
}

answerJobs((job: Job) => draw(job).catch((error) => ({ reason: `MathJax: ${messageOf(error).slice(0, 200)}.` })));
