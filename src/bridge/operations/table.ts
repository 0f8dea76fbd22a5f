import { archive, binDelete, binList, binPut, binRestore, unarchive } from './bin.ts';
import { goals } from './goals.ts';
import { liveness } from './liveness.ts';
import { queue } from './queue.ts';
import { read } from './read.ts';
import { cancel, run, send } from './runs.ts';
import { search } from './search.ts';
import { threads } from './threads.ts';
import { watch } from './watch.ts';

/** Every operation of the bridge. */
export const OPERATIONS = {
  threads,
  read,
  search,
  goals,
  liveness,
  send,
  queue,
  run,
  cancel,
  watch,
  binList,
  binPut,
  binRestore,
  binDelete,
  archive,
  unarchive,
};
