import { threads } from './threads.ts';

/** Every operation of the bridge. */
export const OPERATIONS = { threads };
