import { createHash } from 'node:crypto';

/** A file name for any text. Stored records are found by it, so it must never change. */
export const shortHash = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);
