// An image is part of a draft's text: its path between two noncharacters, which Unicode keeps for a program's own use.
// So whatever carries a draft (its file, the history, the queue, undo) carries its images too.

const OPEN = '\ufdd0';
const CLOSE = '\ufdd1';
export const ATTACHMENT = /\ufdd0([^\ufdd0\ufdd1]+)\ufdd1/g;

export const imageLabel = (number: number) => `[Image #${number}]`;
export const attachment = (path: string) => OPEN + withoutMarks(path) + CLOSE;
export const isAttachmentAt = (text: string, at: number) => text[at] === OPEN;

/** Outside text can never attach a file. */
export const withoutMarks = (text: string) => text.replace(/[\ufdd0\ufdd1]/g, '\ufffd');

/** A draft of these images, followed by the text. */
export function attach(text: string, images: readonly string[] = []): string {
  return images.map((path) => `${attachment(path)} `).join('') + text;
}

/** The images that a draft opens with, as `-i` leaves them, and the rest of it. */
export function splitImages(draft: string): [images: string, rest: string] {
  const [images = ''] = new RegExp(`^(?:${ATTACHMENT.source} ?)+`).exec(draft) ?? [];
  return [images, draft.slice(images.length)];
}

/** A draft as it is sent: each image's label in the text, and their paths in the same order. */
export function unpack(draft: string): { text: string; images: string[] } {
  const images: string[] = [];
  return { text: draft.replace(ATTACHMENT, (_, path: string) => imageLabel(images.push(path))), images };
}

/** The inverse of `unpack`, after the text was edited. An image whose label is gone is dropped. */
export function repack(text: string, images: readonly string[]): string {
  return withoutMarks(text).replace(/\[Image #(\d+)\]/g, (label, number: string) => {
    const path = images[Number(number) - 1];
    return path ? attachment(path) : label;
  });
}

/** A message as a draft. An image that has no label in the text goes in front. */
export function draftOf({ text, images = [] }: { text: string; images?: readonly string[] }): string {
  const unlabelled = images.filter((_, index) => !text.includes(imageLabel(index + 1)));
  return attach(repack(text, images), unlabelled);
}
