import { archive, binDelete, binList, binPut, binRestore, unarchive } from './bin.ts';
import { queue } from './queue.ts';
import { threads } from './threads.ts';
import { watch } from './watch.ts';

/** Every operation of the bridge. */
export const OPERATIONS = { threads, queue, watch, binList, binPut, binRestore, binDelete, archive, unarchive };
