import { archive, binDelete, binList, binPut, binRestore, unarchive } from './bin.ts';
import { threads } from './threads.ts';

/** Every operation of the bridge. */
export const OPERATIONS = { threads, binList, binPut, binRestore, binDelete, archive, unarchive };
