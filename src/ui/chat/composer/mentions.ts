import { basename, join } from 'node:path';
import type { ChatFeed, OutputOf } from '../../../bridge/host.ts';
import { withoutMarks } from '../../field/attachments.ts';
import type { MenuItem } from '../../kit/dialog.tsx';
import { isImage } from './images.ts';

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
export function mentionFinder(feed: ChatFeed): (query: string) => Promise<Completion[]> {
  return async (query) => {
    const wanted = query.toLowerCase();
    // The engine keeps the skills, and reads them again when their files change.
    const [{ skills }, files] = await Promise.all([
      feed.call('skills', { forceReload: false }),
      query ? feed.call('completePath', { query }) : [],
    ]);
    const { cwd = '.' } = feed.get().thread;
    return [
      ...files
        .sort((a, b) => rankOf(a, wanted) - rankOf(b, wanted))
        .map((file) => fileCompletion(file, cwd, !feed.missing.findFile)),
      ...skills
        .filter(({ name }) => name.toLowerCase().includes(wanted))
        .map(({ name, description }) => ({ label: `$${name}`, description, text: withoutMarks(`$${name} `) })),
    ];
  };
}

function fileCompletion({ path, isFolder }: FoundFile, cwd: string, mayAttach: boolean): Completion {
  const label = isFolder ? `${path}/` : path;
  const written = withoutMarks(/\s/.test(label) ? `"${label}"` : label);
  const image = mayAttach && isImage(join(cwd, path)) ? join(cwd, path) : undefined;
  return { label, text: `${written} `, image };
}
