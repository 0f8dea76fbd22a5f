import { basename, join } from 'node:path';
import { farImage, IMAGE_NAME, isImage } from '../../../base/kept-images.ts';
import type { OutputOf } from '../../../bridge/host.ts';
import { withoutMarks } from '../../field/attachments.ts';
import type { MenuItem } from '../../kit/dialog.tsx';
import type { Folder } from './folder.ts';

type FoundFile = OutputOf<'completePath'>[number];

const SOURCE =
  /\.([cm]?[jt]sx?|py|rs|go|java|kt|swift|[ch](c|pp)?|mm?|cs|rb|php|scala|lua|zig|exs?|hs|ml|jl|r|dart|sh|sql|vue|svelte|s?css|html|tex)$/i;
const BYWAY = /(^|\/)(\.|(node_modules|vendor|third_party)\/)|\.min\./;

function rankOf({ path, isFolder }: FoundFile, wanted: string): number {
  const match = basename(path).toLowerCase().includes(wanted) ? 0 : path.toLowerCase().includes(wanted) ? 1 : 2;
  const kind = isFolder ? 2 : SOURCE.test(path) ? 0 : 1;
  return (match === 2 ? 12 : match * 3) + (BYWAY.test(path) ? 6 : 0) + kind;
}

export interface Completion extends MenuItem {
  /** Replaces the word. */
  readonly text: string;
  /** Is attached in place of the text. */
  readonly image?: string;
}

/** What `@` offers: files, source first, and then skills. */
export function mentionFinder(folder: Folder): (query: string) => Promise<Completion[]> {
  return async (query) => {
    const wanted = query.toLowerCase();
    const [{ skills }, files] = await Promise.all([folder.skills(), query ? folder.files(query) : []]);
    return [
      ...files
        .sort((a, b) => rankOf(a, wanted) - rankOf(b, wanted))
        .map((file) => fileCompletion(file, folder.path() ?? '.', folder.host)),
      ...skills
        .filter(({ name }) => name.toLowerCase().includes(wanted))
        .map(({ name, description }) => ({ label: `$${name}`, description, text: withoutMarks(`$${name} `) })),
    ];
  };
}

function fileCompletion({ path, isFolder }: FoundFile, cwd: string, { far, missing }: Folder['host']): Completion {
  const label = isFolder ? `${path}/` : path;
  const written = withoutMarks(/\s/.test(label) ? `"${label}"` : label);
  const whole = join(cwd, path);
  const image = far
    ? IMAGE_NAME.test(label) && farImage(far.name, whole)
    : !missing.findFile && isImage(whole) && whole;
  return { label, text: `${written} `, image: image || undefined };
}
