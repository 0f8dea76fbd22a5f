import { type Layout, MarkdownStream } from './stream.ts';

/** The rows of a whole document. A formula that is not ready is text. */
export function renderMarkdown(text: string, layout: Layout): string[] {
  const stream = new MarkdownStream(layout);
  stream.push(text);
  stream.end();
  const batches: string[][] = [];
  while (!stream.done) batches.push(stream.settle({ force: true }));
  return batches.flat();
}
