import type { TakesEffect } from '../../../bridge/controls/settings-controls.ts';

/** The end of a sentence that reports a new setting. */
export const fromWhen = (effect: TakesEffect) => (effect === 'now' ? '.' : ', from the next turn on.');
