const STATES = { 'needs-you': '[ ! ] Needs you', working: 'Working', idle: '' };

/** The state comes first, since a tab shows only the start of a title. */
export const titleOf = (state: keyof typeof STATES, name: string) =>
  [STATES[state], name, 'Codex Y'].filter(Boolean).join(' · ');
