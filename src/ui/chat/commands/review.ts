import { CodexyError } from '../../../base/errors.ts';
import type { InputOf } from '../../../bridge/host.ts';
import { needIdle } from '../../../thread/model.ts';
import type { Needs } from '../context.ts';
import { askText } from '../panels/ask-text.tsx';
import { choose } from '../panels/choose.tsx';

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
