// What `import … from 'codexy'` gives. scripts/declare-library.ts writes its types from the same rows.
import { Bridge } from '../bridge/bridge.ts';
import { dispatch, type Operation } from '../bridge/operations/operation.ts';
import { OPERATIONS } from '../bridge/operations/table.ts';
import type { Options } from './library-options.ts';

export { CodexyError } from '../base/errors.ts';

const asFunction =
  (row: Operation) =>
  async (input: unknown = {}, { codexHome, env, signal, onProgress }: Options = {}) => {
    signal?.throwIfAborted();
    return dispatch(await Bridge.open({ codexHome, env }), row, input, { signal, progress: onProgress });
  };

export const { threads, binList, binPut, binRestore, binDelete, archive, unarchive } = Object.fromEntries(
  Object.entries<Operation>(OPERATIONS).map(([name, row]) => [name, asFunction(row)]),
);
