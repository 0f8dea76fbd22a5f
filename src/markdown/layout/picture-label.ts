import { pathToFileURL } from 'node:url';
import type { ShownPicture } from '../../terminal/drawing.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { link, paint } from '../../terminal/style.ts';

/** A picture's safe `name`, as a link to its file where it has one. */
export function pictureLink(name: string, { path }: ShownPicture): string {
  return path ? link(name, pathToFileURL(path).href) : name;
}

/** What follows a label when the picture cannot be shown. */
export function pictureReason({ reason }: ShownPicture): string {
  return reason ? ` ${paint.dim('·')} ${paint.yellow(safeLine(reason))}` : '';
}
