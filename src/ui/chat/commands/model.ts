import { CodexyError } from '../../../base/errors.ts';
import { type ModelOffer, settingsOf } from '../../../bridge/controls/settings-controls.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import type { Thread } from '../../../thread/model.ts';
import type { ChatContext } from '../context.ts';
import { choose } from '../panels/choose.ts';
import { fromWhen } from './takes-effect.ts';

const modelLabel = ({ model, effort }: Thread) => safeLine([model, effort].filter(Boolean).join(' '));

/** `argument` is a model, an effort, both or neither. A provider may have models that Codex does not list. */
export async function changeModel(chat: ChatContext, argument: string): Promise<void> {
  const settings = settingsOf(chat.conversation);
  const offers = await settings.models();
  const thread = () => chat.conversation.state.get().thread;
  const words = argument.split(/\s+/).filter(Boolean);
  if (offers.some(({ efforts }) => efforts.some(({ name }) => name === words[0]))) words.unshift(thread().model ?? '');
  if (words.length > 2) throw new CodexyError('usage', 'That is too many words.', 'Write /model NAME EFFORT.');

  const model = words[0] ?? (await pickModel(chat, offers, thread().model));
  if (!model) return;
  const offer = offers.find(({ name }) => name === model);
  let effort = words[1];
  if (offer && offer.efforts.length > 0) {
    const names = offer.efforts.map(({ name }) => name);
    const kept = names.find((name) => name === thread().effort) ?? offer.defaultEffort;
    effort ??= words.length > 0 ? kept : await pickEffort(chat, offer, kept);
    if (!effort) return;
    if (!names.includes(effort))
      throw new CodexyError('no_effort', `${model} has no effort ${effort}.`, `Give one of ${names.join(', ')}.`);
  }
  const effect = await settings.setModel({ model, effort });
  chat.say('info', `The model is ${modelLabel(thread())}${fromWhen(effect)}`);
  if (!offer) chat.say('warning', `Codex does not list ${model}. It works only if your provider has it.`);
}

export async function stepEffort({ conversation, hint }: ChatContext, step: 1 | -1): Promise<void> {
  const effect = await settingsOf(conversation).stepEffort(step);
  const label = modelLabel(conversation.state.get().thread);
  if (!effect) hint(`Codex lists no ${step > 0 ? 'higher' : 'lower'} effort than ${label}`);
  else if (effect === 'nextTurn') hint(`${label}${fromWhen(effect)}`);
}

function pickModel({ panels }: ChatContext, offers: readonly ModelOffer[], current?: string) {
  const listed = offers.filter(({ name, hidden }) => !hidden || name === current);
  const unlisted = current && !listed.some(({ name }) => name === current) ? [{ name: current, description: '' }] : [];
  return choose(panels, {
    title: 'Choose the model for this thread',
    choices: [...unlisted, ...listed].map(({ name, description }) => ({
      label: name === current ? `${name} (current)` : name,
      description,
      value: name,
      current: name === current,
    })),
  });
}

function pickEffort({ panels }: ChatContext, offer: ModelOffer, current: string) {
  return choose(panels, {
    title: `Choose the effort for ${offer.name}`,
    choices: offer.efforts.map(({ name, description }) => ({
      label: name === offer.defaultEffort ? `${name} (default)` : name,
      description,
      value: name,
      current: name === current,
    })),
  });
}
