// An open chat: its messages, its requests and its past.

import { setTimeout as sleep } from 'node:timers/promises';
import { needFolder } from '../../base/files.ts';
import { fileOfImage } from '../../base/kept-images.ts';
import type { Installation } from '../../codex/installation.ts';
import type { ChosenSettings } from '../../codex/rpc/chosen-settings.ts';
import type { ThreadTarget } from '../../codex/rpc/open-thread.ts';
import { fork } from '../../codex/rpc/thread-actions.ts';
import { withEngine } from '../../codex/server.ts';
import { decisionEvents } from '../../thread/events.ts';
import type { Message } from '../../thread/message.ts';
import type { Reply } from '../../thread/model.ts';
import { Chat } from '../chat/chat.ts';
import { Conversation } from '../chat/conversation.ts';
import type { HistoryState } from '../chat/history.ts';
import type { Caller } from './operation.ts';

const PARTING_MS = 2000;

/** A stored thread keeps its own settings, except those that are given. `chosen` comes from `forkChat`, and `seen` from a chat whose link to this machine broke. */
export function chat(
  installation: Installation,
  { chosen, seen, ...target }: ThreadTarget & { chosen?: ChosenSettings['chosen']; seen?: HistoryState },
) {
  if (target.cwd && !installation.remote) needFolder(target.cwd);
  const conversation = new Conversation(installation, target, seen?.thread);
  conversation.settings.chosen = chosen;
  return new Chat(conversation, seen);
}

/** Gives the thread's id. */
export const connect = async ({ conversation }: Chat) => (await conversation.recheck()).threadId;

/** Resolves once the engine has the message for good. */
export const sendMessage = ({ sender }: Chat, message: Message, caller: Caller) => sender.send(message, caller);
export const queueMessage = ({ sender }: Chat, message: Message, caller: Caller) => sender.enqueue(message, caller);
export const interruptChat = ({ sender }: Chat) => sender.interrupt();

/** Gives a send or an interrupt that is under way a moment to finish. Closing would cut it off halfway. */
export async function finishSending({ sender }: Chat): Promise<void> {
  await Promise.race([sender.order.settled, sleep(PARTING_MS, undefined, { ref: false })]);
}

/** Takes the last message out of the queue, if one still waits there. */
export const takeBack = ({ sender, conversation }: Chat) =>
  sender.order.run(async (): Promise<Message | undefined> => {
    const { queue, installation } = conversation;
    const entry = queue.entries.get().at(-1);
    if (!entry) return undefined;
    const images = entry.images?.map((image) => fileOfImage(image, installation.env));
    return (await queue.remove(await conversation.connect(), entry.id)) ? { text: entry.text, images } : undefined;
  });

/** Connects, and starts a queue that stands still, as it does after an interrupt. */
export async function resumeQueue({ conversation }: Chat): Promise<void> {
  const link = await conversation.recheck();
  if (conversation.queue.entries.get().length > 0) await conversation.queue.start(link);
}

export async function answerRequest({ conversation, sender }: Chat, { id, reply }: { id: string; reply: Reply }) {
  const { link, thread } = conversation;
  const approval = thread.approvals.find((each) => each.id === id);
  if (!approval) return;
  conversation.apply([{ type: 'approvalResolved', id }, ...decisionEvents(approval, reply)]);
  // A reason that was sent with a refusal must be there when the model is next asked.
  if (reply === 'decline') await sender.order.settled;
  (await link.current)?.answer(id, reply);
  if (reply === 'cancel' && approval.threadId === thread.id) await sender.interrupt();
}

export const answerQuestion = (chat: Chat, { answer }: { answer?: boolean }) => chat.answer?.(answer);
export const loadEarlierTurns = ({ history }: Chat, _: unknown, { signal }: Caller) => history.loadEarlierTurns(signal);

/** Works also on a thread that the chat could not open. Gives what a chat on the fork is opened with. */
export async function forkChat({ conversation, state }: Chat, { beforeTurnId }: { beforeTurnId?: string }) {
  const { id = '', model } = state.get().thread;
  const threadId = await withEngine(conversation.installation, (client) =>
    fork(client, { threadId: id, beforeTurnId, model }),
  );
  return { threadId, model, chosen: conversation.settings.chosen };
}
