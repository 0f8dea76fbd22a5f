import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CodexyError } from '../../../base/errors.ts';
import { decodeText, makePrivateFolder } from '../../../base/files.ts';
import { codexyHome } from '../../../base/paths.ts';
import { repack, unpack } from '../../field/attachments.ts';
import type { Needs } from '../context.ts';

/** Opens the draft in the user's editor. When that fails, the draft stays as it was, and so does a file that was saved. */
export async function editDraft({
  env,
  tty,
  composer,
  visit,
}: Needs<'env' | 'tty' | 'composer' | 'visit'>): Promise<void> {
  const editor = env.VISUAL?.trim() || env.EDITOR?.trim();
  if (!editor) throw new CodexyError('no_editor', 'No editor is set.', 'Set VISUAL or EDITOR, and start codexy again.');
  const draft = composer.text;
  const { text, images } = unpack(draft);
  const parent = join(codexyHome(env), 'editing');
  makePrivateFolder(parent);
  const folder = mkdtempSync(`${parent}/`);
  const path = join(folder, 'message.md');
  writeFileSync(path, text, { mode: 0o600 });
  // As for git, the setting is a shell command, and the file is one more argument.
  const run = () => once(spawn('/bin/sh', ['-c', `${editor} "$@"`, 'sh', path], { env, stdio: 'inherit' }), 'exit');
  const [code, signal] = await visit(() => tty.lend(run));
  const edited = decodeText(readFileSync(path), path);
  if (code === 0 || edited === text) rmSync(folder, { recursive: true, force: true });
  if (code !== 0) {
    const problem = `The editor (${editor}) ${code === 127 ? 'was not found' : `ended with ${signal ?? `status ${code}`}`}.`;
    const saved = edited === text ? '' : ` What it saved is in ${path}.`;
    throw new CodexyError('editor_failed', problem, `The draft is unchanged.${saved}`);
  }
  if (edited === text) return;
  // A send that failed meanwhile has put its text in front of the draft.
  const start = composer.text.endsWith(draft) ? composer.text.length - draft.length : composer.text.length;
  composer.replace(start, composer.text.length, repack(edited.replace(/\r\n/g, '\n').replace(/\n+$/, ''), images));
}
