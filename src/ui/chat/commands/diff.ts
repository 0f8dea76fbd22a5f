import { count } from '../../../base/text.ts';
import { paint } from '../../../terminal/style.ts';
import type { Needs } from '../context.ts';
import { patchRows } from '../transcript/patch-rows.ts';

/** The rows that the files share, so that a regenerated lock file does not push the thread out of the scrollback. */
const ROWS = { inAll: 5000, leastPerFile: 20 };

export async function showDiff(chat: Needs<'feed' | 'print' | 'say'>): Promise<void> {
  const { changes, unlisted } = await chat.feed.call('gitChanges');
  if (changes.length === 0) return chat.say('info', 'Nothing has changed since the last commit.');
  const maxRows = Math.max(ROWS.leastPerFile, Math.floor(ROWS.inAll / changes.length));
  for (const change of changes) {
    const outcome = change.note && paint.dim(`· ${change.note}`);
    chat.print((view) => patchRows([change], view, { mark: '•', tense: 'done', maxRows, outcome }));
  }
  const rest = unlisted > 0 ? `, and ${count(unlisted, 'more untracked file')} that \`git status\` lists` : '';
  chat.say('info', `${count(changes.length, 'file')} with uncommitted changes${rest}.`);
}
