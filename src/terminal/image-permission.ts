// iTerm2 asks its user about each image, unless told to remember the answer, and prints a refused one as base64.
import type { Inquiry } from './inquiry.ts';
import { inlineImage } from './protocols/iterm2.ts';
import { CURSOR_QUERY } from './replies.ts';

/** One clear pixel, stretched over three cells. */
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=';
const CELLS = 3;
/** An answer that takes this much longer than any other has waited for a person. */
const DIALOG_MS = 300;

export const DIALOG_HINT = 'If iTerm2 asks about an image, tick “Remember my choice” and press Yes.';

export const REFUSALS = {
  refused:
    'iTerm2 refused an image, so math is text. To be asked again, run `defaults delete com.googlecode.iterm2 NoSyncSuppressDownloadConfirmation`',
  asksEach: 'iTerm2 would ask about every image, so math is text. Tick “Remember my choice” in its dialog',
};

/** Finds out whether images may be sent, and gives the reason if not. `flash` writes bytes at column 1 and erases them. */
export async function askPermission(inquiry: Inquiry, flash: (bytes: string) => void): Promise<string | undefined> {
  const timed = async (bytes?: string) => {
    const start = performance.now();
    if (bytes) flash(bytes);
    const { cursor } = await inquiry.ask();
    return { cursorColumn: cursor?.column, ms: performance.now() - start };
  };
  const usual = (await timed()).ms;
  // Only its speed tells a remembered Yes from a single one, so a slow Yes is followed by a second image.
  for (let tries = 0; tries < 2; tries++) {
    const { cursorColumn = CELLS + 1, ms } = await timed(
      inlineImage(Buffer.from(PIXEL, 'base64'), CELLS) + CURSOR_QUERY,
    );
    // A refusal prints the payload or a sign. Some terminals under iTerm2's name leave the cursor where it was.
    if (cursorColumn !== CELLS + 1 && cursorColumn !== 1) return REFUSALS.refused;
    if (ms < 2 * usual + DIALOG_MS) return undefined;
  }
  return REFUSALS.asksEach;
}
