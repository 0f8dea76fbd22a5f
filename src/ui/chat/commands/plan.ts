import { settingsOf } from '../../../bridge/controls/settings-controls.ts';
import { controlsOf } from '../../../bridge/controls/thread-controls.ts';
import { unpack } from '../../field/attachments.ts';
import type { ChatContext } from '../context.ts';
import { choose } from '../panels/choose.ts';
import { fromWhen } from './takes-effect.ts';

export async function togglePlanning({ conversation, hint }: ChatContext): Promise<void> {
  const effect = await settingsOf(conversation).setPlanning('toggle');
  const state = conversation.state.get().thread.planning ? 'on' : 'off';
  if (effect === 'nextTurn') hint(`Plan mode is ${state}${fromWhen(effect)}`);
}

export async function plan(chat: ChatContext, task: string): Promise<void> {
  if (!task) return togglePlanning(chat);
  // The task would steer the running turn, which is free to make changes.
  if (!chat.conversation.state.get().thread.planning) controlsOf(chat.conversation).checkIdle();
  await settingsOf(chat.conversation).setPlanning(true);
  const { text, images } = unpack(task);
  chat.send(text, { images });
}

export async function offerToImplement(chat: ChatContext, signal: AbortSignal): Promise<void> {
  const isAccepted = await choose(chat.panels, {
    title: 'Implement this plan?',
    choices: [
      { label: 'Yes, implement it', description: 'Leaves plan mode', value: true },
      { label: 'No, keep planning', value: false },
    ],
    unasked: true,
    signal,
  });
  if (!isAccepted) return;
  await settingsOf(chat.conversation).setPlanning(false);
  chat.send('Implement the plan.');
}
