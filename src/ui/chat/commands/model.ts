import { CodexyError } from '../../../base/errors.ts';
import type { OutputOf } from '../../../bridge/host.ts';
import type { Thread } from '../../../thread/model.ts';
import { modelLabel } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import { choose } from '../panels/choose.tsx';
import { fromWhen } from './report-rows.ts';

type ModelOffer = OutputOf<'models'>[number];

export const unlistedWarning = (models: readonly string[]) =>
  `Codex does not list ${models.join(' or ')}. It works only if your provider has it.`;

export async function changeModel(chat: Needs<'feed' | 'panels' | 'say'>, argument: string): Promise<void> {
  const offers = await chat.feed.call('models');
  const chosen = await chooseModel(chat, offers, chat.feed.get().thread, argument);
  if (!chosen) return;
  const { model, effort, isListed } = chosen;
  const effect = await chat.feed.call('setModel', { model, effort });
  chat.say('info', `The model is ${modelLabel(chat.feed.get().thread)}${fromWhen(effect)}`);
  if (!isListed) chat.say('warning', unlistedWarning([model]));
}

/** `argument` is a model, an effort, both or neither. A provider may have models that Codex does not list. */
export async function chooseModel(
  chat: Needs<'panels'>,
  offers: readonly ModelOffer[],
  current: Pick<Thread, 'model' | 'effort'>,
  argument: string,
) {
  const words = argument.split(/\s+/).filter(Boolean);
  if (offers.some(({ efforts }) => efforts.some(({ name }) => name === words[0]))) words.unshift(current.model ?? '');
  if (words.length > 2) throw new CodexyError('usage', 'That is too many words.', 'Write /model NAME EFFORT.');

  const model = words[0] ?? (await pickModel(chat, offers, current.model));
  if (!model) return undefined;
  const offer = offers.find(({ name }) => name === model);
  let effort = words[1];
  if (offer && offer.efforts.length > 0) {
    const names = offer.efforts.map(({ name }) => name);
    const kept = names.find((name) => name === current.effort) ?? offer.defaultEffort;
    effort ??= words.length > 0 ? kept : await pickEffort(chat, offer, kept);
    if (!effort) return undefined;
    if (!names.includes(effort))
      throw new CodexyError('no_effort', `${model} has no effort ${effort}.`, `Give one of ${names.join(', ')}.`);
  }
  return { model, effort, isListed: offer !== undefined };
}

export async function stepEffort({ feed, hint }: Needs<'feed' | 'hint'>, step: 1 | -1): Promise<void> {
  const effect = await feed.call('stepEffort', { step });
  const label = modelLabel(feed.get().thread);
  if (!effect) hint(`Codex lists no ${step > 0 ? 'higher' : 'lower'} effort than ${label}`);
  else if (effect === 'nextTurn') hint(`${label}${fromWhen(effect)}`);
}

function pickModel({ panels }: Needs<'panels'>, offers: readonly ModelOffer[], current?: string) {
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

function pickEffort({ panels }: Needs<'panels'>, offer: ModelOffer, current: string) {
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
