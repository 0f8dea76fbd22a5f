// Going back, from an open chat.
import { readCatalogEntry } from '../../codex/catalog.ts';
import { revert } from '../../codex/rpc/thread-actions.ts';
import type { Message } from '../../thread/message.ts';
import { type Checkpoint, needIdle } from '../../thread/model.ts';
import type { Chat } from '../chat/chat.ts';
import { coverEverywhere, coversEverywhere } from '../checkpoints/everywhere.ts';
import { presentRewind } from '../checkpoints/present-rewind.ts';
import { checkpointOf } from '../checkpoints/records.ts';
import { type RewindRequest, rewind } from '../checkpoints/rewind.ts';
import { lastRewind } from '../checkpoints/rewind-records.ts';
import { pointsOf, promptOf } from '../checkpoints/turns.ts';

interface Prompts {
  readonly turns: readonly { turnId: string; prompt?: Message; checkpoint?: Checkpoint }[];
  readonly canUndo?: boolean;
}

/** The places to go back to. The engine goes back by whole turns, so a message that steered one is none. */
export async function listPrompts({ conversation: { installation }, state }: Chat): Promise<Prompts> {
  const { id = '', turns } = state.get().thread;
  const entry = !installation.remote && readCatalogEntry(installation.home, id);
  if (!entry) return { turns: turns.map((turn) => ({ turnId: turn.id, prompt: promptOf(turn) })) };
  return {
    turns: (await pointsOf(installation, entry)).map(({ turnId, prompt, record }) => {
      return { turnId, prompt, checkpoint: checkpointOf(installation, record) };
    }),
    canUndo: lastRewind(installation, id) !== undefined,
  };
}

export async function rewindChat(chat: Chat, request: Omit<RewindRequest, 'thread' | 'turn'> & { turn?: string }) {
  const { conversation, outside, state } = chat;
  needIdle(conversation.thread);
  const thread = state.get().thread.id ?? '';
  outside.ownRewind = request.apply ? request.turn : undefined;
  try {
    const outcome = await rewind(conversation.installation, { ...request, thread });
    if (outcome.applied && outcome.turns > 0 && outcome.threadId === thread) forgetFrom(chat, request.turn);
    return { ...presentRewind(outcome), state: outcome.state };
  } finally {
    outside.ownRewind = undefined;
  }
}

/** For a server on another machine, whose files cannot be reached. Says whether the engine could take the turns back. */
export async function revertChat(chat: Chat, { turnId }: { turnId: string }): Promise<boolean> {
  needIdle(chat.conversation.thread);
  const isDone = await revert(await chat.conversation.connect(), turnId);
  if (isDone) forgetFrom(chat, turnId);
  return isDone;
}

/** Turn ids sort by time, and the first to go may be older than all that are loaded. */
function forgetFrom({ history, state }: Chat, turnId = ''): void {
  history.forget(state.get().thread.turns.flatMap(({ id }) => (id >= turnId ? id : [])));
}

export const checkpointCover = ({ conversation: { installation } }: Chat) =>
  installation.settings.checkpoints === false ? 'off' : coversEverywhere(installation) ? 'everywhere' : 'own';

export const setCheckpointCover = ({ conversation }: Chat, { everywhere }: { everywhere: boolean }) =>
  coverEverywhere(conversation.installation, everywhere);
