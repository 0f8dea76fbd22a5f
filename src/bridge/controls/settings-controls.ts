import { Sequence } from '../../base/sequence.ts';
import { when } from '../../base/store.ts';
import * as engine from '../../codex/rpc/change-settings.ts';
import type { ThreadLink } from '../../codex/rpc/thread-link.ts';
import { runningTurn, type Thread } from '../../thread/model.ts';
import type { Conversation } from '../conversation.ts';

export type ModelOffer = engine.ModelOffer;
export type Access = engine.Access;
/** A running turn keeps the settings that it began with, unless the engine lets it switch. */
export type TakesEffect = 'now' | 'nextTurn';

/** The engine replies to a change before it announces it, and announces none that changes nothing. */
const ANNOUNCEMENT_MS = 2000;
const changes = new WeakMap<Conversation, Sequence>();

/** The settings of a conversation's thread. They last for that thread, and leave `config.toml` alone. */
export function settingsOf(conversation: Conversation) {
  const thread = () => conversation.state.get().thread;
  const takesEffect = (): TakesEffect => (runningTurn(thread()) ? 'nextTurn' : 'now');

  /** Each change starts from what the one before it left, however fast the keys come. */
  function inOrder<Result>(change: (link: ThreadLink) => Promise<Result>): Promise<Result> {
    const sequence = changes.get(conversation) ?? new Sequence();
    changes.set(conversation, sequence);
    return sequence.run(async () => change(await conversation.link()));
  }

  const announced = (holds: (thread: Thread) => boolean) =>
    when([conversation.state], () => holds(thread()), ANNOUNCEMENT_MS);

  async function changeModel(link: ThreadLink, choice: engine.ModelChoice): Promise<TakesEffect> {
    await engine.setModel(link, choice);
    await announced(({ model, effort }) => model === (choice.model ?? model) && effort === (choice.effort ?? effort));
    const turn = runningTurn(thread());
    return !turn || (await engine.setTurnModel(link, turn.id, choice)) ? 'now' : 'nextTurn';
  }

  return {
    models: async () => engine.listModels(await conversation.link()),
    profiles: async () => engine.listProfiles(await conversation.link(), thread().cwd),
    setModel: (choice: engine.ModelChoice) => inOrder((link) => changeModel(link, choice)),
    /** Gives nothing when the model has no effort further that way. */
    stepEffort: (step: 1 | -1) =>
      inOrder(async (link) => {
        const offer = (await engine.listModels(link)).find(({ name }) => name === thread().model);
        const efforts = offer?.efforts.map(({ name }) => name) ?? [];
        const effort = efforts[efforts.indexOf(thread().effort ?? offer?.defaultEffort ?? '') + step];
        return effort === undefined ? undefined : changeModel(link, { effort });
      }),
    setAccess: (access: Access) =>
      inOrder(async (link) => {
        await engine.setAccess(link, access);
        await announced(({ permissions }) => permissions?.profile === access.profile);
        return takesEffect();
      }),
    setPlanning: (wanted: boolean | 'toggle') =>
      inOrder(async (link) => {
        const planning = wanted === 'toggle' ? !thread().planning : wanted;
        await engine.setPlanning(link, planning, thread());
        await announced((thread) => thread.planning === planning);
        return takesEffect();
      }),
  };
}
