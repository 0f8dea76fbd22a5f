// The files of a message, on their way to another machine and back.
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { fieldsOf, stringsOf } from '../../base/fields.ts';
import { checkImage, farImage, fileToSend, imageElsewhere } from '../../base/kept-images.ts';
import { type Env, resolvePath } from '../../base/paths.ts';
import type { Message } from '../../thread/message.ts';
import type { OutputOf } from '../host.ts';

/** A file of this machine travels as its bytes. */
export async function withFilesInside(input: object, host: string, env: Env): Promise<object> {
  const pack = async (image: string) => {
    if (image.startsWith(farImage(host, '/'))) return image.slice(host.length + 1);
    if (/^[^/]+:\//.test(image)) throw imageElsewhere();
    const path = resolvePath(image, env);
    checkImage(path);
    const bytes = await readFile(fileToSend(path));
    return `data:image/${extname(path).replace(/\W/g, '') || 'png'};base64,${bytes.toString('base64')}`;
  };
  const { images, image, outputSchema } = fieldsOf(input);
  const { readOutputSchema } =
    typeof outputSchema === 'string' && outputSchema ? await import('../runs/output-schema.ts') : {};
  return {
    ...input,
    ...(Array.isArray(images) && { images: await Promise.all(stringsOf(images).map(pack)) }),
    ...(Array.isArray(image) && { image: await Promise.all(stringsOf(image).map(pack)) }),
    ...(readOutputSchema && { outputSchema: await readOutputSchema(`${outputSchema}`, env) }),
  };
}

/** A message that may return to the composer. A path from there must never attach a file of this machine. */
export function withFarImages(row: string, output: unknown, host: string): unknown {
  const marked = (message?: Message) =>
    message && { ...message, images: message.images?.map((path) => farImage(host, path)) };
  if (row === 'takeBack') return marked(output as OutputOf<'takeBack'>);
  if (row !== 'listPrompts') return output;
  const { turns, canUndo } = output as OutputOf<'listPrompts'>;
  return { canUndo, turns: turns.map((turn) => ({ ...turn, prompt: marked(turn.prompt) })) };
}
