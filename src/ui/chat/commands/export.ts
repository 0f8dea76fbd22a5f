import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { writeFile as replaceFile } from 'atomically';
import { CodexyError, codeOf, messageOf } from '../../../base/errors.ts';
import { isFolder } from '../../../base/files.ts';
import { resolvePath, shortenPath } from '../../../base/paths.ts';
import { count } from '../../../base/text.ts';
import { threadMarkdown } from '../../../markdown/thread-markdown.ts';
import { isHere } from '../../surface.ts';
import type { Needs } from '../context.ts';
import { choose, confirm } from '../panels/choose.tsx';
import { copyAndSay } from './copy.ts';

export async function exportThread(chat: Needs<'feed' | 'panels' | 'env' | 'say'>, argument: string): Promise<void> {
  if (chat.feed.get().hasEarlierTurns) await chat.feed.call('loadEarlierTurns');
  const { thread } = chat.feed.get();
  const { turns } = thread;
  if (turns.length === 0) throw new CodexyError('no_turns', 'There is nothing to export yet.', 'Send a message first.');
  const markdown = threadMarkdown(thread);
  const name = `codex-${basename(thread.id ?? '')}.md`;
  const choices = [
    { label: 'To a file', description: name, value: 'file' },
    { label: 'To the clipboard', value: 'clipboard' },
  ];
  const place = argument ? 'file' : await choose(chat.panels, { title: 'Export the thread as Markdown', choices });
  if (place === 'clipboard') return copyAndSay(chat, 'the thread', markdown);
  if (!place) return;
  const folder = isHere(chat.feed) && thread.cwd && isFolder(thread.cwd) ? thread.cwd : '.';
  const given = resolvePath(argument.replace(/^(["'])(.*)\1$/, '$2'), chat.env, folder);
  const path = isFolder(given) ? join(given, name) : given;
  const shown = shortenPath(path, chat.env);
  try {
    const isWritten = await write(chat, path, markdown);
    chat.say(
      'info',
      isWritten
        ? `Exported ${count(turns.filter(({ between }) => !between).length, 'turn')} to ${shown}`
        : `Kept ${shown} as it was.`,
    );
  } catch (cause) {
    const why = codeOf(cause) === 'ENOENT' ? 'its folder does not exist' : messageOf(cause);
    throw new CodexyError('not_exported', `Could not write ${shown}: ${why}.`, 'Give another path.', { cause });
  }
}

async function write({ panels, env }: Needs<'panels' | 'env'>, path: string, text: string): Promise<boolean> {
  try {
    await writeFile(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  const question = { title: 'That file exists. Replace it?', detail: shortenPath(path, env) };
  const mayReplace = await confirm(panels, question, 'keep it', 'replace it');
  if (mayReplace) await replaceFile(path, text);
  return mayReplace;
}
