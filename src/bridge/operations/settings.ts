// The settings of a chat's thread. They last for that thread, and leave `config.toml` alone.
import { when } from '../../base/store.ts';
import * as engine from '../../codex/rpc/change-settings.ts';
import type { ThreadLink } from '../../codex/rpc/client.ts';
import { runningTurn, type Thread } from '../../thread/model.ts';
import type { Chat } from '../chat/chat.ts';

/** A running turn keeps the settings that it began with, unless the engine lets it switch. */
type TakesEffect = 'now' | 'nextTurn';

/** The engine replies to a change before it announces it, and announces none that changes nothing. */
const ANNOUNCEMENT_MS = 2000;

export const models = async ({ conversation }: Chat) => engine.listModels(await conversation.connect());
export const profiles = async ({ conversation }: Chat) =>
  engine.listProfiles(await conversation.connect(), conversation.thread.cwd);

export const setModel = (chat: Chat, choice: engine.ModelChoice) =>
  inOrder(chat, (link) => changeModel(chat, link, choice));

/** Gives nothing when the model has no effort further that way. */
export const stepEffort = (chat: Chat, { step }: { step: 1 | -1 }) =>
  inOrder(chat, async (link, thread) => {
    const offer = (await engine.listModels(link)).find(({ name }) => name === thread.model);
    const efforts = offer?.efforts.map(({ name }) => name) ?? [];
    const effort = efforts[efforts.indexOf(thread.effort ?? offer?.defaultEffort ?? '') + step];
    return effort === undefined ? undefined : changeModel(chat, link, { effort });
  });

export const setAccess = (chat: Chat, access: engine.Access) =>
  inOrder(chat, async (link) => {
    await engine.setAccess(link, access);
    return announced(chat, ({ permissions }) => permissions?.profile === access.profile);
  });

/** Without `planning`, it toggles. */
export const setPlanning = (chat: Chat, wanted: { planning?: boolean }) =>
  inOrder(chat, async (link, thread) => {
    const { planning = !thread.planning } = wanted;
    await engine.setPlanning(link, planning, thread);
    return announced(chat, (now) => now.planning === planning);
  });

const inOrder = <Result>(
  { changes, conversation }: Chat,
  change: (link: ThreadLink, thread: Thread) => Promise<Result>,
) => changes.run(async () => change(await conversation.connect(), conversation.thread));

async function announced({ conversation }: Chat, holds: (thread: Thread) => boolean): Promise<TakesEffect> {
  await when(conversation.state, ({ thread }) => holds(thread), ANNOUNCEMENT_MS);
  return runningTurn(conversation.thread) ? 'nextTurn' : 'now';
}

async function changeModel(chat: Chat, link: ThreadLink, choice: engine.ModelChoice): Promise<TakesEffect> {
  await engine.setModel(link, choice);
  chat.chooseModel({ model: choice.model ?? chat.conversation.thread.model, effort: choice.effort });
  await announced(
    chat,
    ({ model, effort }) => model === (choice.model ?? model) && effort === (choice.effort ?? effort),
  );
  const turn = runningTurn(chat.conversation.thread);
  return !turn || (await engine.setTurnModel(link, turn.id, choice)) ? 'now' : 'nextTurn';
}
