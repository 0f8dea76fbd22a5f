// What differs between two states of a folder, as git prints it.
import { join } from 'node:path';
import type { StructuredPatch } from 'diff';

export const DIFF_OPTIONS =
  '--no-ext-diff --no-textconv --no-color --find-renames --submodule=short --src-prefix=a/ --dst-prefix=b/'.split(' ');
export const PATCH_LIMIT = 16 * 1024 * 1024;

/** A binary file has no lines to count. */
export interface ChangedFile {
  readonly path: string;
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed';
  readonly added: number | null;
  readonly removed: number | null;
  /** Its path before a rename. */
  readonly from?: string;
}

/** A change with its lines. `note` says why it has none, or that git does not track the file. */
export interface FileDiff {
  readonly path: string;
  readonly kind: 'add' | 'delete' | 'update';
  readonly movedTo?: string;
  readonly diff: string;
  readonly note?: string;
}

/** The parser drops a space from the end of a name that is not in quotes. */
const NAME_LINES = /\nindex [^\n]*\n--- [^\n]*\n\+\+\+ [^\n]*/g;

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Reads the output of `--raw --numstat -z`, which lists the files once in each form. */
export function readChangedFiles(fields: readonly string[]): ChangedFile[] {
  const named: Pick<ChangedFile, 'path' | 'status' | 'from'>[] = [];
  let at = 0;
  while (fields[at]?.startsWith(':')) {
    const status = STATUSES[fields[at++]?.split(' ')[4]?.[0] ?? ''] ?? 'modified';
    const from = status === 'renamed' ? { from: fields[at++] } : {};
    named.push({ path: fields[at++] ?? '', status, ...from });
  }
  return named.map((file) => {
    const [added = null, removed = null] = (fields[at] ?? '')
      .split('\t', 2)
      .map((lines) => (lines === '-' ? null : Number(lines)));
    at += file.from === undefined ? 1 : 3;
    return { ...file, added, removed };
  });
}

/** The files of a patch, with their paths from `root`. */
export async function readPatch(patch: string, root: string): Promise<FileDiff[]> {
  const { parsePatch } = await import('diff');
  const quoted = patch.replace(NAME_LINES, (lines) => lines.replace(/(?<=\n[-+]{3} )[ab]\/[^\t\n]*/g, '"$&"'));
  return patch ? parsePatch(`${quoted.replace(/\n$/, '')}\n`).map((file) => diffOf(file, root)) : [];
}

function diffOf(file: StructuredPatch, root: string): FileDiff {
  const [before = '', after = ''] = [file.oldFileName, file.newFileName].map((name = '') => join(root, name.slice(2)));
  const note = file.isBinary ? 'binary' : file.oldMode && file.newMode && `mode ${file.newMode.slice(-3)}`;
  if (file.isCreate || file.isDelete) {
    const lines = file.hunks.flatMap(({ lines }) => lines).filter((line) => !line.startsWith('\\'));
    const diff = lines.map((line) => `${line.slice(1)}\n`).join('');
    return file.isCreate ? { kind: 'add', path: after, diff, note } : { kind: 'delete', path: before, diff, note };
  }
  const diff = file.hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);
  return { kind: 'update', path: before, movedTo: after === before ? undefined : after, diff: diff.join('\n'), note };
}

export const sizeOf = (files: readonly ChangedFile[]) => ({
  files: files.length,
  added: files.reduce((sum, { added }) => sum + (added ?? 0), 0),
  removed: files.reduce((sum, { removed }) => sum + (removed ?? 0), 0),
});
