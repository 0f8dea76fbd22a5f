// What can be asked of a chat's thread, besides messages and settings.
import { CodexyError } from '../../base/errors.ts';
import type { ThreadLink } from '../../codex/rpc/client.ts';
import * as phones from '../../codex/rpc/remote-control.ts';
import { type SignInMethod, signIn, signOutOf } from '../../codex/rpc/sign-in.ts';
import * as reports from '../../codex/rpc/thread-reports.ts';
import * as work from '../../codex/rpc/thread-work.ts';
import * as workspace from '../../codex/rpc/workspace.ts';
import { needIdle, type Thread } from '../../thread/model.ts';
import type { Chat } from '../chat/chat.ts';
import type { Caller } from './operation.ts';

const connected =
  <Input, Result>(ask: (link: ThreadLink, input: Input, thread: Thread) => Promise<Result>) =>
  async ({ conversation }: Chat, input: Input) =>
    ask(await conversation.connect(), input, conversation.thread);

export const account = connected(reports.readAccount);
export const rateLimits = connected(reports.readRateLimits);
export const mcpServers = connected(reports.listMcpServers);
export const backgroundCommands = connected(reports.listBackgroundCommands);
export const goal = connected(work.readGoal);
export const setGoal = connected(work.setGoal);
export const stopCommand = connected(work.stopCommand);
export const shellCommand = connected(workspace.runShellCommand);
export const remoteControl = connected(phones.remoteControl);
export const skills = connected(workspace.listSkills);
export const completePath = connected(workspace.findFiles);

export async function clearGoal({ conversation, outside }: Chat): Promise<void> {
  outside.goal = undefined;
  await work.clearGoal(await conversation.connect());
}

export const review = connected((link, target: work.ReviewTarget, thread) => {
  needIdle(thread);
  return work.startReview(link, target);
});

export const compact = connected((link, _, thread) => {
  needIdle(thread);
  if (thread.turns.length === 0)
    throw new CodexyError('no_turns', 'There is nothing to compact yet.', 'Send a message first.');
  return work.startCompaction(link);
});

const signInFrom = ({ conversation }: Chat, method: SignInMethod, caller: Caller = {}) =>
  conversation.accountNews.own(() => signIn(conversation.installation, method, caller), caller.signal);

/** The progress of a sign-in is the address where the user goes on, and after a space the code to enter there. */
export const signInWithBrowser = (chat: Chat, _: unknown, caller: Caller) =>
  signInFrom(chat, { type: 'chatgpt' }, caller);
export const signInWithCode = (chat: Chat, _: unknown, caller: Caller) =>
  signInFrom(chat, { type: 'chatgptDeviceCode' }, caller);
export const signInWithKey = (chat: Chat, { apiKey }: { apiKey: string }) =>
  signInFrom(chat, { type: 'apiKey', apiKey });
export const signOut = ({ conversation }: Chat) =>
  conversation.accountNews.own(async () => signOutOf((await conversation.connect()).client));
