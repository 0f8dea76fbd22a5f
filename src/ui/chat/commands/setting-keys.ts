import type { Action } from '../../keys.ts';
import type { ChatContext } from '../context.ts';

export const SETTING_KEYS: Record<Action<'settings'>, (chat: ChatContext) => Promise<void>> = {
  plan: async (chat) => (await import('./plan.ts')).togglePlanning(chat),
  lessEffort: async (chat) => (await import('./model.ts')).stepEffort(chat, -1),
  moreEffort: async (chat) => (await import('./model.ts')).stepEffort(chat, 1),
};
