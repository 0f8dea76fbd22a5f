import { CodexyError } from '../../base/errors.ts';
import type { Env } from '../../base/paths.ts';
import { keepImage } from './kept-images.ts';

/** The queue holds an image's bytes and not its path, so one that is taken back needs a file again. */
export function fileOfImage(image: string, env: Env): string {
  if (image.startsWith('/')) return image;
  const [head, type = ''] = /^data:image\/(\w+);base64,/.exec(image) ?? [];
  if (!head) {
    const problem = 'That message has an image that is not on this machine.';
    throw new CodexyError('image_elsewhere', problem, 'Edit it in the program that queued it.');
  }
  return keepImage(Buffer.from(image.slice(head.length), 'base64'), type, env);
}
