import type { TakesEffect } from '../../../bridge/controls/thread-settings.ts';

/** The end of a sentence that reports a new setting. */
export const fromWhen = (effect: TakesEffect) => (effect === 'now' ? '.' : ', from the next turn on.');
