// What `import … from 'codexy'` gives. scripts/declare-library.ts writes its types from the same rows.
import type { RowName } from '../bridge/host.ts';
import type { Options } from './library-options.ts';

export { CodexyError } from '../base/errors.ts';

/** The rows are loaded by the first call, since zod sets globals when it is imported. */
const asFunction =
  (name: RowName) =>
  async (input: unknown = {}, { codexHome, host, env = process.env, signal, onProgress, write }: Options = {}) => {
    signal?.throwIfAborted();
    const { withHost } = await import('../bridge/far/choose-host.ts');
    const caller = { signal, progress: onProgress, write };
    return withHost(env, { codexHome, host }, ({ call }) => call(name as 'threads', input as object, caller));
  };

export const threads = asFunction('threads');
export const read = asFunction('read');
export const exportThread = asFunction('exportThread');
export const search = asFunction('search');
export const goals = asFunction('goals');
export const usage = asFunction('usage');
export const liveness = asFunction('liveness');
export const send = asFunction('send');
export const run = asFunction('run');
export const wait = asFunction('wait');
export const steer = asFunction('steer');
export const interrupt = asFunction('interrupt');
export const rename = asFunction('rename');
export const requests = asFunction('requests');
export const answer = asFunction('answer');
export const cancel = asFunction('cancel');
export const queue = asFunction('queue');
export const queued = asFunction('queued');
export const unqueue = asFunction('unqueue');
export const deliver = asFunction('deliver');
export const watch = asFunction('watch');
export const binList = asFunction('binList');
export const binPut = asFunction('binPut');
export const binRestore = asFunction('binRestore');
export const binDelete = asFunction('binDelete');
export const archive = asFunction('archive');
export const unarchive = asFunction('unarchive');
export const checkpoints = asFunction('checkpoints');
export const diff = asFunction('diff');
export const rewind = asFunction('rewind');
export const land = asFunction('land');
export const worktrees = asFunction('worktrees');
