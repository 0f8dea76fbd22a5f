import { CodexyError } from '../../../base/errors.ts';
import { controlsOf, type ReviewTarget } from '../../../bridge/controls/thread-controls.ts';
import type { ChatContext } from '../context.ts';
import { askText } from '../panels/ask-text.ts';
import { choose } from '../panels/choose.ts';
import { openRepository } from './repository.ts';

type Picker = (chat: ChatContext) => Promise<ReviewTarget | undefined>;

export async function review(chat: ChatContext, instructions: string): Promise<void> {
  const controls = controlsOf(chat.conversation);
  controls.checkIdle();
  if (instructions) return controls.review({ type: 'custom', instructions });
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
  if (target) await controls.review(target);
}

const pickBranch: Picker = async (chat) => {
  const branches = await (await openRepository(chat)).otherBranches();
  if (branches.length === 0)
    throw new CodexyError('no_branch', 'There is no other branch.', 'Review a commit or the uncommitted changes.');
  return choose<ReviewTarget>(chat.panels, {
    title: 'Choose the base branch',
    choices: branches.map((branch) => ({ label: branch, value: { type: 'baseBranch', branch } })),
  });
};

const pickCommit: Picker = async (chat) => {
  const commits = await (await openRepository(chat)).latestCommits();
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
