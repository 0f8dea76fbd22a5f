// The list of a home's tasks, and what is done to one from there. `syncTasks` brings the list up to an action.

import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { needFolder } from '../../base/files.ts';
import { Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { locateRollout, readRolloutHead } from '../../codex/rollouts/files.ts';
import { type ModelChoice, setModel, setPlanning } from '../../codex/rpc/change-settings.ts';
import type { ThreadTarget } from '../../codex/rpc/open-thread.ts';
import type { ThreadSettings } from '../../codex/rpc/thread-settings.ts';
import { firstLine } from '../../thread/activity.ts';
import { decisionEvents } from '../../thread/events.ts';
import type { Message } from '../../thread/message.ts';
import { type Decision, needIdle } from '../../thread/model.ts';
import type { TaskDetails } from '../../thread/task.ts';
import type { Conversation } from '../chat/conversation.ts';
import { writeNote } from '../chat/notes.ts';
import type { Sender } from '../chat/sender.ts';
import { Board } from '../tasks/board.ts';
import { TaskPreview } from '../tasks/preview.ts';

/** The matches that are found within this time make one change. */
const BATCH_MS = 100;

type OfTask = { readonly threadId: string };

export const tasks = (installation: Installation) => new Board(installation);
export const taskPreview = (board: Board, { threadId }: OfTask) => new TaskPreview(board, threadId);

/** A snippet of each task whose messages hold `text`, by id, as they are found. */
export function taskSearch(board: Board, { text }: { text: string }) {
  const state = new Store<{ hits: Record<string, string>; isDone: boolean; problem?: string }>({
    hits: {},
    isDone: false,
  });
  const closed = new AbortController();
  const hits: Record<string, string> = {};
  let batch: NodeJS.Timeout | undefined;
  const publish = (more = {}) => {
    clearTimeout(batch);
    batch = undefined;
    state.patch({ hits: { ...hits }, ...more });
  };
  const search = async () => {
    const { searchRollouts } = await import('../../codex/rollouts/search.ts');
    const files = (await board.wholeCatalog()).map(({ id, path }) => ({ threadId: id, path }));
    for await (const { threadId, snippet } of searchRollouts(files, text, { signal: closed.signal, perThread: 1 })) {
      hits[threadId] = snippet;
      batch ??= setTimeout(publish, BATCH_MS);
    }
  };
  search()
    .catch(messageOf)
    .then((problem) => publish({ isDone: true, problem }));
  return { state, close: () => closed.abort() };
}

/** Reads the rest of the list. It neither starts nor joins the server, so statuses are not known. */
export const loadTasks = async (board: Board) => void (await board.wholeCatalog());
export const refreshTasks = (board: Board) => board.refresh();
export const syncTasks = (board: Board) => board.settle();

export function taskDetails(board: Board, { threadId }: OfTask): TaskDetails {
  const entry = board.rows.entryOf(threadId);
  const path = entry && locateRollout(entry.path);
  // A subagent that was given its parent's history names it in the same way.
  const forkOf = path && !entry.parentId ? readRolloutHead(path)?.forkedFromId : undefined;
  return { missing: Boolean(entry && !path && !board.watch?.statuses.has(threadId)), forkOf };
}

interface TaskMessage extends Message {
  /** Set for the thread before the message is sent. */
  readonly mode?: ModelChoice & { readonly planning?: boolean };
}

interface NewTask extends TaskMessage {
  readonly settings: ThreadSettings & { readonly cwd: string };
  /** The answer to an earlier `askTrust`. */
  readonly trusted?: string;
}

/** In a folder that has no answer about trust yet, nothing is started or stored, and `askTrust` names the folder. */
export async function startTask(board: Board, { settings, trusted, ...message }: NewTask) {
  needFolder(settings.cwd);
  let askTrust: string | undefined;
  const threadId = await converse(board, settings, (sender, conversation) => {
    conversation.ask = async (question) => {
      if (question.kind === 'trust' && question.folder !== trusted) askTrust = question.folder;
      return askTrust ? undefined : true;
    };
    return deliver(board, sender, conversation, message);
  }).catch((error) => (codeOf(error) === 'trust_undecided' ? undefined : Promise.reject(error)));
  return { threadId, askTrust };
}

/** Steers the running turn, or starts one. */
export async function replyToTask(board: Board, { threadId, ...message }: OfTask & TaskMessage): Promise<void> {
  await converse(board, { threadId }, (sender, conversation) => deliver(board, sender, conversation, message));
}

export async function answerTask(board: Board, input: OfTask & { approvalId: string; decision: Decision }) {
  const { threadId, approvalId, decision } = input;
  const watch = await board.link.connect();
  const thread = watch.threads.get(threadId);
  const approval = thread?.approvals.find(({ id }) => id === approvalId);
  if (!thread || !approval || !watch.answer(threadId, approvalId, decision))
    throw new CodexyError('approval_gone', 'That request is no longer open.', 'Look at the task again.');
  for (const event of decisionEvents(approval, decision)) writeNote(board.installation, thread, event);
  await (decision === 'cancel' ? stopTask(board, input) : board.settle(threadId));
}

/** Stops the running turn and its commands. A task that is at rest is left alone. */
export async function stopTask(board: Board, { threadId }: OfTask): Promise<void> {
  await (await import('../control/turns.ts')).interruptTask(board.installation, threadId);
  await board.settle(threadId);
}

async function deliver(
  board: Board,
  sender: Sender,
  conversation: Conversation,
  { mode = {}, ...message }: TaskMessage,
): Promise<void> {
  await setMode(conversation, mode);
  await sender.send(message);
  const { id = '' } = conversation.thread;
  if (!board.prompts.has(id)) board.prompts.set(id, firstLine(message.text));
}

async function setMode(conversation: Conversation, { model, effort, planning }: NonNullable<TaskMessage['mode']>) {
  if (!model && !effort && planning === undefined) return;
  const link = await conversation.connect();
  const { thread } = conversation;
  // The message would steer the running turn, which is free to make changes.
  if (planning && !thread.planning) needIdle(thread);
  if (model || effort) await setModel(link, { model, effort });
  if (planning !== undefined)
    await setPlanning(link, planning, { model: model ?? thread.model, effort: effort ?? thread.effort });
}

/** Gives the thread's id, once the list shows what `work` did. */
async function converse(
  board: Board,
  target: ThreadTarget,
  work: (sender: Sender, conversation: Conversation) => Promise<void>,
): Promise<string | undefined> {
  const [{ withConversation }] = await Promise.all([import('../chat/sender.ts'), board.link.connect()]);
  const threadId = await withConversation(board.installation, target, (sender, conversation) =>
    work(sender, conversation).then(() => conversation.thread.id),
  );
  await board.settle(threadId);
  return threadId;
}
