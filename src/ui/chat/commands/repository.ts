import { Repository } from '../../../bridge/controls/git.ts';
import { needLocal } from '../../../bridge/local-only.ts';
import type { ChatContext } from '../context.ts';

export async function openRepository({ conversation, env }: ChatContext): Promise<Repository> {
  needLocal(conversation, 'Reading the repository');
  if (!conversation.state.get().thread.cwd) await conversation.connect();
  return Repository.open(conversation.state.get().thread.cwd ?? '', env);
}
