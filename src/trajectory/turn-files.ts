import { count, formatLines } from '../base/text.ts';
import { patchedFiles } from './filter.ts';
import type { Section, TurnChanges } from './model.ts';
import type { Part } from './parts.ts';

/** A turn's files, each with how many of its patches name it, and then their diffs. */
export function changeParts({ root, files, patch, problem }: TurnChanges, { records, partial }: Section): Part[] {
  const patched = records.filter(({ state }) => state === 'completed').flatMap(patchedFiles);
  const lines = files.map(({ path, status, added, removed }) => {
    const calls = patched.filter((each) => each === path || each === `${root}/${path}`).length;
    const size = added === null || removed === null ? 'binary' : formatLines(added, removed);
    const by = calls > 0 ? count(calls, 'patch call') : `no ${partial ? 'loaded ' : ''}patch names it`;
    return `${path}  ${status} ${size} · ${by}`;
  });
  const diffs = patch.split(/^(?=diff --git )/m).filter(Boolean);
  return [
    { title: 'Files', form: 'text', text: problem ?? (lines.join('\n') || 'No file changed.') },
    ...diffs.map((text): Part => {
      const name = /^\+\+\+ b\/(.+?)\t?$/m.exec(text) ?? /^--- a\/(.+?)\t?$/m.exec(text);
      const hunks = name ? text.slice(Math.max(0, text.search(/^@@/m))) : text;
      return { title: name?.[1] ?? 'Diff', form: 'diff', text: hunks };
    }),
  ];
}
