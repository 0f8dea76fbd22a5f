import { askSignIn } from '../ask-sign-in.tsx';
import type { Needs } from '../context.ts';
import { confirm } from '../panels/choose.tsx';

export const login = (chat: Needs<'feed' | 'panels' | 'print' | 'say' | 'env'>) => askSignIn(chat);

export async function logout({ feed, panels, say }: Needs<'feed' | 'panels' | 'say'>): Promise<void> {
  const heading = {
    title: 'Sign out of Codex?',
    detail: 'This signs out every task on this server, and those that are running fail.',
  };
  if (!(await confirm(panels, heading, 'stay signed in', 'sign out'))) return;
  await feed.call('signOut');
  say('info', 'Signed out.');
}
