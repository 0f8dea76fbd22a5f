/** A key this soon after the screen changed may have been on its way before anyone saw the change. */
export const REACTION_MS = 500;
