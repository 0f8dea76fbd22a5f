import { CodexyError } from '../../../base/errors.ts';
import { count } from '../../../base/text.ts';
import type { InputOf } from '../../../bridge/host.ts';
import { paint } from '../../../terminal/style.ts';
import { needIdle } from '../../../thread/model.ts';
import type { Needs } from '../context.ts';
import { askText } from '../panels/ask-text.tsx';
import { choose } from '../panels/choose.tsx';
import { fileRows } from '../transcript/patch-rows.ts';

type ReviewTarget = InputOf<'review'>;
type Picker = (chat: Needs<'feed' | 'panels'>) => Promise<ReviewTarget | undefined>;

export async function review(chat: Needs<'feed' | 'panels'>, instructions: string): Promise<void> {
  needIdle(chat.feed.get().thread);
  if (instructions) return chat.feed.call('review', { type: 'custom', instructions });
  const pick = await choose<Picker>(chat.panels, {
    title: 'What should Codex review?',
    choices: [
      { label: 'The changes against a base branch', value: pickBranch },
      { label: 'The uncommitted changes', value: async () => ({ type: 'uncommittedChanges' }) },
      { label: 'A commit', value: pickCommit },
      { label: 'Something that I describe', value: askInstructions },
    ],
  });
  const target = await pick?.(chat);
  if (target) await chat.feed.call('review', target);
}

const pickBranch: Picker = async (chat) => {
  const branches = await chat.feed.call('gitBranches');
  if (branches.length === 0)
    throw new CodexyError('no_branch', 'There is no other branch.', 'Review a commit or the uncommitted changes.');
  return choose<ReviewTarget>(chat.panels, {
    title: 'Choose the base branch',
    choices: branches.map((branch) => ({ label: branch, value: { type: 'baseBranch', branch } })),
  });
};

const pickCommit: Picker = async (chat) => {
  const commits = await chat.feed.call('gitCommits');
  return choose<ReviewTarget>(chat.panels, {
    title: 'Choose the commit',
    choices: commits.map(({ sha, title }) => ({
      label: `${sha.slice(0, 7)} ${title}`,
      value: { type: 'commit', sha, title },
    })),
  });
};

const askInstructions: Picker = async ({ panels }) => {
  const instructions = (await askText(panels, { title: 'What should the review look at?' }))?.trim();
  return instructions ? { type: 'custom', instructions } : undefined;
};

/** The lines that the files share, so that a regenerated lock file does not push the thread out of the scrollback. */
const ROWS = { inAll: 5000, leastPerFile: 20 };

export async function showDiff(chat: Needs<'feed' | 'print' | 'say'>, what: string): Promise<void> {
  const { of, changes, unlisted = 0 } = await chat.feed.call('gitChanges', { what });
  const when =
    typeof of === 'string'
      ? { task: 'in this task', uncommitted: 'since the last commit' }[of]
      : 'turn' in of
        ? `in turn ${of.turn}`
        : `since this branch left ${of.branch}`;
  if (changes.length === 0) return chat.say('info', `Nothing has changed ${when}.`);
  const maxLines = Math.max(ROWS.leastPerFile, Math.floor(ROWS.inAll / changes.length));
  for (const change of changes) {
    const ending = change.note && paint.dim(`· ${change.note}`);
    chat.print((view) => fileRows(change, view, { mark: '•', tense: 'done', maxLines, ending }));
  }
  const rest = unlisted > 0 ? `, and ${count(unlisted, 'more untracked file')} that \`git status\` lists` : '';
  const all = of === 'task' ? ' /diff uncommitted shows all that is uncommitted.' : '';
  const which = of === 'uncommitted' ? 'with uncommitted changes' : `changed ${when}`;
  chat.say('info', `${count(changes.length, 'file')} ${which}${rest}.${all}`);
}
