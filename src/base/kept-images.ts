import { randomUUID } from 'node:crypto';
import {
  type BigIntStats,
  createReadStream,
  createWriteStream,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { attempt, CodexyError } from './errors.ts';
import { makePrivateFolder } from './files.ts';
import { codexyHome, type Env } from './paths.ts';

export const IMAGE_BYTES = 64 * 1024 * 1024;
const IMAGES_KEPT = 100;
const BYTES_KEPT = 8 * IMAGE_BYTES;
/** So much is copied between two keys without being felt. */
const AT_ONCE_BYTES = 8 * 1024 * 1024;
/** A copy is `images/<time>-<stamp>/<the original's path>`, so a draft that names it knows the original too. */
const COPY = /^(?=\/).*?\/images\/\d{13}-(\d+-\d+)(\/.+)$/s;

const stampOf = ({ size, ctimeNs }: BigIntStats) => `${size}-${ctimeNs}`;
const statsOf = (path: string) => attempt(() => statSync(path, { bigint: true }));

/** Removes the oldest images until one of this size fits, and gives the folder. */
function makeRoom(size: number, env: Env): string {
  const folder = join(codexyHome(env), 'images');
  makePrivateFolder(folder);
  let total = size;
  for (const [newer, name] of readdirSync(folder).sort().reverse().entries()) {
    total += Number(/^\d+-(\d+)-/.exec(name)?.[1] ?? statsOf(join(folder, name))?.size ?? 0);
    if (newer + 1 >= IMAGES_KEPT || total > BYTES_KEPT) rmSync(join(folder, name), { recursive: true, force: true });
  }
  return folder;
}

/** Gives a file to an image that has none, among the latest ones in codexy's home. */
export function keepImage(bytes: Buffer, extension: string, env: Env): string {
  const path = join(makeRoom(bytes.length, env), `${Date.now()}-${randomUUID().slice(0, 8)}.${extension}`);
  writeFileSync(path, bytes, { mode: 0o600 });
  return path;
}

/** Copies images as they are attached, since a file may be gone by Enter. One that cannot be copied keeps its path. */
export function keepCopies(paths: readonly string[], env: Env): string[] {
  let total = 0;
  return paths.map((path) => {
    const stats = statsOf(path);
    if (!stats?.isFile() || stats.size > IMAGE_BYTES) return path;
    total += Number(stats.size);
    try {
      const copy = join(makeRoom(Number(stats.size), env), `${Date.now()}-${stampOf(stats)}`, path);
      makePrivateFolder(dirname(copy));
      if (total > AT_ONCE_BYTES) copyInBackground(path, copy);
      else writeFileSync(copy, readFileSync(path), { mode: 0o600 });
      return copy;
    } catch {
      return path;
    }
  });
}

/** The file is opened now, so it may be deleted meanwhile. A link stands in until the copy is whole. */
function copyInBackground(path: string, copy: string): void {
  const part = `${copy}.part`;
  symlinkSync(path, copy);
  const original = createReadStream(path, { fd: openSync(path, 'r'), highWaterMark: 1024 * 1024 });
  pipeline(original, createWriteStream(part, { mode: 0o600 }), (error) => {
    attempt(() => (error ? rmSync(part) : renameSync(part, copy)));
  });
}

/** The path by which an image was attached. */
export const originalOf = (image: string) => COPY.exec(image)?.[2] ?? image;

/**
 * The file to send for an attached image. Codex tells the model its path, and the model may be asked to change that
 * file, so it is the original for as long as that is the same picture, and again once the copy has been cleared out.
 */
export function fileToSend(image: string): string {
  const [, stamp, original] = COPY.exec(image) ?? [];
  if (!original) return image;
  const stats = statsOf(original);
  // macOS is about to remove a screenshot that was dragged from its thumbnail.
  const lasts = stats && stampOf(stats) === stamp && !original.includes('/TemporaryItems/');
  return lasts || !existsSync(image) ? original : image;
}

/** An image comes as bytes from the queue or from another machine, and then needs a file again. */
export function fileOfImage(image: string, env: Env): string {
  if (image.startsWith('/')) return image;
  const [head, type = ''] = /^data:image\/(\w+);base64,/.exec(image) ?? [];
  if (!head) throw imageElsewhere();
  return keepImage(Buffer.from(image.slice(head.length), 'base64'), type, env);
}

export const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

export const isImage = (path: string) => IMAGE_NAME.test(path) && statsOf(path)?.isFile() === true;

/** An attached image that lies on another machine. No `..` is left to lead from there to a file of this one. */
export const farImage = (host: string, path: string) => `${host}:${resolve('/', path)}`;

export const imageElsewhere = () =>
  new CodexyError(
    'image_elsewhere',
    'That message has an image that is not on this machine.',
    'Send or edit it where that image is.',
  );

export function checkImage(image: string, remedy = 'Put it back, or delete its label.'): void {
  if (!image.startsWith('/')) return;
  const path = fileToSend(image);
  const stats = statsOf(path);
  if (!stats?.isFile()) throw new CodexyError('image_missing', `There is no image at ${path}.`, remedy);
  if (stats.size > IMAGE_BYTES)
    throw new CodexyError('image_too_large', `${path} is over 64 MiB.`, 'Attach a smaller image in its place.');
}
