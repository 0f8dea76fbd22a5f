// The files that a page on another machine cannot look at for itself.
import { needFolder } from '../../base/files.ts';
import { resolvePath } from '../../base/paths.ts';
import { findFile } from '../../base/picture-files.ts';
import type { Installation } from '../../codex/installation.ts';

/** The whole path of a folder as a person wrote it. */
export const findFolder = ({ env }: Installation, { path, from }: { path: string; from?: string }) =>
  needFolder(resolvePath(path, env, from));

/** The first of these that is there. With `withBytes`, they come too, in base64. */
export async function findPicture(
  _: Installation,
  { paths, withBytes }: { paths: readonly string[]; withBytes?: boolean },
) {
  const { path = '', version, read } = await findFile(paths);
  return { path, version, bytes: withBytes ? (await read()).toString('base64') : '' };
}
