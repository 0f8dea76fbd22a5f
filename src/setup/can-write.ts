import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';

/** A folder that is not there yet counts when it can be made. */
export function canWriteIn(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
    return isFolder(folder);
  } catch (error) {
    return codeOf(error) === 'ENOENT' && canWriteIn(dirname(folder));
  }
}
