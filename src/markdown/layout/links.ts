// Paints links, and the markup that stands for some.
import { isAbsolute, relative, resolve } from 'node:path';
import { fileUrl } from '../../terminal/file-url.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { link, paint, unstyled } from '../../terminal/style.ts';
import { type FileTarget, namesFile, placeText, splitPlace } from '../parse/file-target.ts';
import type { Markup } from '../parse/markup.ts';

/** Takes a path as written. `name` is safe and short, and has no line in it. Without `url`, the name is no link. */
export type FileLink = (path: string, at: { line?: number; column?: number }) => { name: string; url?: string };

// Terminals drop or cut longer targets, and each wrapped row would repeat one.
export const LONGEST_TARGET = 2000;

/** Names a file in `folder` from there. A path is no link when the folder or the home that it starts at is unknown. */
export function fileLinks({ folder, home, editor }: { folder?: string; home?: string; editor?: string }): FileLink {
  return (path, at) => {
    const inHome = path.startsWith('~/');
    const from = isAbsolute(path) ? '/' : inHome ? home : folder;
    if (!from) return { name: safeLine(path) };
    const whole = resolve(from, inHome ? `.${path.slice(1)}` : path);
    const inside = folder && relative(folder, whole);
    return { name: safeLine(inside && !/^\.\.(?:\/|$)/.test(inside) ? inside : path), url: fileUrl(whole, at, editor) };
  };
}

const opens = (url: string | undefined): url is string => url !== undefined && url.length <= LONGEST_TARGET;
const linked = (text: string, url?: string) => (opens(url) ? link(text, url) : text);

/** Only what can be opened is underlined. */
export function paintLabel(label: string, url?: string): string {
  return linked(paint.cyan(opens(url) ? paint.underline(label) : label), url);
}

/** The target is always in sight, so a label cannot pass for another. */
export function paintLabelled(label: string, target: string, url?: string): string {
  if (label === '' || unstyled(label) === target) return paintLabel(label || target, url);
  return `${paintLabel(label, url)} ${paint.dim(`(${linked(target, url)})`)}`;
}

/** A label that only repeats the file's name gives way to it. */
export function paintFile(target: FileTarget, label: string, fileLink: FileLink): string {
  const said = splitPlace(unstyled(label));
  const repeats = namesFile(said.path, target.path) && (!said.line || !target.line || said.line === target.line);
  // A target has one line, so a range is often in the label alone.
  const place = {
    ...target,
    ...(repeats && {
      line: target.line ?? said.line,
      column: target.column ?? said.column,
      lastLine: target.lastLine ?? said.lastLine,
    }),
  };
  const { name, url } = fileLink(target.path, { line: place.line, column: place.column });
  return paintLabelled(repeats || unstyled(label) === name ? '' : label, name + placeText(place), url);
}

export function paintMarkup(markup: Markup, fileLink: FileLink): string {
  const painted = markup.map((part) => {
    if ('file' in part) return paintFile(part.file, '', fileLink);
    if (part.url) return paintLabelled(part.text, part.url, part.url);
    return part.style ? paint[part.style](part.text) : part.text;
  });
  return painted.join('');
}
