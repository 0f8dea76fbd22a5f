// What a chat reads of its working tree.

import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { CodexyError, codeOf } from '../../base/errors.ts';
import { needFolder } from '../../base/files.ts';
import { resolvePath } from '../../base/paths.ts';
import { readCatalogEntry } from '../../codex/catalog.ts';
import { type FileDiff, readPatch } from '../../workspace/changes.ts';
import { isInside } from '../../workspace/checkout.ts';
import { Repository } from '../../workspace/repository.ts';
import type { Chat } from '../chat/chat.ts';
import { differenceOf } from '../checkpoints/diff.ts';
import { pointsOf } from '../checkpoints/turns.ts';

interface Changes {
  readonly of: 'task' | 'uncommitted' | { readonly turn: number } | { readonly branch: string };
  readonly changes: readonly FileDiff[];
  /** The untracked files past the limit. */
  readonly unlisted?: number;
}

export const gitBranches = async (chat: Chat) => (await repositoryOf(chat)).otherBranches();
export const gitCommits = async (chat: Chat) => (await repositoryOf(chat)).latestCommits();

/** `what` is a turn's number, a branch or `uncommitted`, then perhaps a path. Where the task changed nothing, all that is uncommitted. */
export async function gitChanges(chat: Chat, { what = '' }: { what?: string }): Promise<Changes> {
  const cwd = await folderOf(chat);
  const whole = (path: string) =>
    path &&
    resolve(realpathSync(cwd), path.startsWith('~') ? resolvePath(path, chat.conversation.installation.env) : path);
  const [, word = '', rest = ''] = /^(?:turn\s+(?=\d))?(\S*)\s*(.*)$/s.exec(what.trim()) ?? [];
  if (/^\d{1,6}$/.test(word))
    return { of: { turn: Number(word) }, changes: (await taskChanges(chat, whole(rest), Number(word))) ?? [] };
  const repository = repositoryOf(chat);
  const inRepository = async (path: string, branch?: string): Promise<Changes> => {
    const opened = await repository;
    return {
      of: branch ? { branch } : 'uncommitted',
      ...(await opened.changes({ branch, path: within(opened.root, path) })),
    };
  };
  const commit = await repository.then((opened) => word && opened.commitOf(word)).catch(() => undefined);
  if (word === 'uncommitted') return inRepository(whole(rest));
  if (commit) return inRepository(whole(rest), word);
  const path = whole(what.trim());
  const changes = await taskChanges(chat, path);
  if (changes?.length) return { of: 'task', changes };
  const uncommitted = await inRepository(path).catch((error): Changes => {
    if (codeOf(error) !== 'not_a_repository' || !(changes || path)) throw error;
    return { of: 'task', changes: [] };
  });
  if (uncommitted.changes.length > 0 || !path || existsSync(path)) return uncommitted;
  throw new CodexyError('usage', `${what} is no turn, branch or path here.`, 'Give one of them, or `uncommitted`.');
}

/** Nothing where no turn has a checkpoint. */
async function taskChanges({ conversation, state }: Chat, path: string, turn?: number) {
  const { installation } = conversation;
  const entry = readCatalogEntry(installation.home, state.get().thread.id ?? '');
  const found = await differenceOf(installation, entry ? await pointsOf(installation, entry) : [], turn);
  if (!found) return undefined;
  const { shadow, trees, warnings } = found;
  conversation.apply(warnings.map((text) => ({ type: 'warning', text })));
  return readPatch(await shadow.patch(...trees, within(shadow.root, path)), shadow.root);
}

function within(root: string, path: string): string | undefined {
  if (!path || isInside(root, path)) return (path && relative(root, path)) || undefined;
  throw new CodexyError('usage', `${path} lies outside ${root}.`, 'Give a path in it.');
}

async function folderOf({ conversation, state }: Chat): Promise<string> {
  if (!state.get().thread.cwd) await conversation.connect();
  return needFolder(state.get().thread.cwd ?? '', 'Put it back.');
}

const repositoryOf = async (chat: Chat) => Repository.open(await folderOf(chat), chat.conversation.installation.env);
