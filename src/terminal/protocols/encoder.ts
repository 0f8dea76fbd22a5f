import type { Stripe } from '../drawing.ts';

/** One image protocol. */
export interface Encoder {
  /** The bytes that show a stripe at the cursor and leave the cursor after it. `before` is the row up to there. */
  encode(stripe: Stripe, before: string): string;
  /** Does the slow part of `encode` ahead, in steps that leave room for keys. */
  prepare?(stripe: Stripe): Promise<void>;
  /** Says that the terminal may have dropped the images that it was sent. */
  forget?(): void;
  /** Says that the terminal has swapped in another screen. Call the result once the old one is back. */
  setAside?(): () => void;
}

/** Terminals disagree on where an image leaves the cursor, so it is saved, restored and then moved by hand. */
export function framed(image: string, columns: number): string {
  return `\x1b[${columns}X\x1b7${image}\x1b8\x1b[${columns}C`;
}
