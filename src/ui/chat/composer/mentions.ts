import { basename, join } from 'node:path';
import { controlsOf, type FoundFile, type Skill } from '../../../bridge/controls/thread-controls.ts';
import { attachment, withoutMarks } from '../../field/attachments.ts';
import type { ChatContext } from '../context.ts';
import { isImage } from './images.ts';
import type { Completion } from './list-rows.ts';

const SOURCE =
  /\.([cm]?[jt]sx?|py|rs|go|java|kt|swift|[ch](c|pp)?|mm?|cs|rb|php|scala|lua|zig|exs?|hs|ml|jl|r|dart|sh|sql|vue|svelte|s?css|html|tex)$/i;
const BYWAY = /(^|\/)(\.|(node_modules|vendor|third_party)\/)|\.min\./;

function rankOf({ path, isFolder }: FoundFile, wanted: string): number {
  const match = basename(path).toLowerCase().includes(wanted) ? 0 : path.toLowerCase().includes(wanted) ? 1 : 2;
  const kind = isFolder ? 2 : SOURCE.test(path) ? 0 : 1;
  return (match === 2 ? 12 : match * 3) + (BYWAY.test(path) ? 6 : 0) + kind;
}

/** What `@` offers: files, source first, and then skills. */
export function mentionFinder({ conversation }: ChatContext): (query: string) => Promise<Completion[]> {
  const controls = controlsOf(conversation);
  let skills: Skill[] | undefined;
  return async (query) => {
    const wanted = query.toLowerCase();
    skills ??= (await controls.skills({ forceReload: false })).skills;
    const files = query ? await controls.findFiles(query) : [];
    const { cwd = '.' } = conversation.state.get().thread;
    return [
      ...files
        .sort((a, b) => rankOf(a, wanted) - rankOf(b, wanted))
        .map((file) => fileCompletion(file, cwd, conversation.isRemote)),
      ...skills
        .filter(({ name }) => name.toLowerCase().includes(wanted))
        .map(({ name, description }) => ({ label: `$${name}`, detail: description, text: withoutMarks(`$${name} `) })),
    ];
  };
}

function fileCompletion({ path, isFolder }: FoundFile, cwd: string, isRemote: boolean): Completion {
  const label = isFolder ? `${path}/` : path;
  const written = withoutMarks(/\s/.test(label) ? `"${label}"` : label);
  return { label, text: `${!isRemote && isImage(join(cwd, path)) ? attachment(join(cwd, path)) : written} ` };
}
