// Draws the pictures and diagrams of a record's Markdown for the page, which can name no file of its own choosing.

import type { TrajectoryFeed } from '../bridge/host.ts';
import { findPictures } from '../markdown/find.ts';
import { piecesOf } from '../markdown/parse/document.ts';
import { diagramSvg } from '../media/diagrams/diagram-svg.ts';
import { machineOf } from '../media/pictures/machine.ts';
import { Pictures } from '../media/pictures/pictures.ts';
import type { TrajectoryRecord } from '../trajectory/model.ts';
import { partsOf } from '../trajectory/parts.ts';
import { diagramKey, type Figure, type Figures, pictureKey } from './protocol.ts';

export class FigureDrawer {
  readonly #pictures = new Pictures({ env: process.env });

  async draw({ item }: TrajectoryRecord, source: TrajectoryFeed): Promise<Figures> {
    const place = { folder: source.get().thread.cwd, machine: machineOf(source) };
    const figures = new Map<string, Figure>();
    for (const { form, text } of partsOf(item)) {
      if (form !== 'markdown') continue;
      for (const { block } of /```|~~~/.test(text) ? piecesOf(text) : [])
        if (block.kind === 'diagram') figures.set(diagramKey(block.diagram.source), await drawDiagram(block.diagram));
      for (const picture of findPictures(text)) {
        const key = pictureKey(picture.source);
        if (!figures.has(key)) figures.set(key, await this.#pictures.forPage(picture, place));
      }
    }
    return [...figures];
  }

  close(): void {
    this.#pictures.close();
  }
}

/** As an image, an SVG can run no script and load nothing. */
async function drawDiagram(diagram: Parameters<typeof diagramSvg>[0]): Promise<Figure> {
  const urlOf = (svg: string) => `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
  const light = await diagramSvg(diagram, 'light');
  if ('reason' in light) return light;
  const dark = await diagramSvg(diagram, 'dark');
  return 'reason' in dark ? dark : { url: urlOf(light.svg), darkUrl: urlOf(dark.svg) };
}
