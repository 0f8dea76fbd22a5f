import type { Input } from '../terminal/input.ts';

/** Every key, by where it works. Dispatch, help, footers and the manual all read this table. */
export const KEYS = {
  field: {
    left: { keys: ['left', 'ctrl+b'], help: 'Back one character' },
    right: { keys: ['right', 'ctrl+f'], help: 'Forward one character' },
    up: { keys: ['up', 'ctrl+p'], help: 'Up one line' },
    down: { keys: ['down', 'ctrl+n'], help: 'Down one line' },
    wordLeft: { keys: ['alt+b', 'alt+left', 'ctrl+left'], help: 'Back one word' },
    wordRight: { keys: ['alt+f', 'alt+right', 'ctrl+right'], help: 'Forward one word' },
    lineStart: { keys: ['home', 'ctrl+a'], help: 'Start of the line' },
    lineEnd: { keys: ['end', 'ctrl+e'], help: 'End of the line' },
    backspace: { keys: ['backspace', 'shift+backspace', 'ctrl+h'], help: 'Delete the character before' },
    delete: { keys: ['delete', 'ctrl+d'], help: 'Delete the character after' },
    killWordLeft: { keys: ['ctrl+w', 'alt+backspace', 'ctrl+backspace'], help: 'Cut the word before' },
    killWordRight: { keys: ['alt+d', 'ctrl+delete'], help: 'Cut the word after' },
    killToStart: { keys: ['ctrl+u'], help: 'Cut to the start of the line' },
    killToEnd: { keys: ['ctrl+k'], help: 'Cut to the end of the line' },
    yank: { keys: ['ctrl+y'], help: 'Put back what was cut' },
    undo: { keys: ['alt+z', 'ctrl+_', 'ctrl+-'], help: 'Undo' },
    newline: { keys: ['ctrl+j', 'shift+enter', 'alt+enter'], help: 'New line' },
  },
  chat: {
    send: { keys: ['enter'], help: 'Send, or steer the running turn' },
    interrupt: { keys: ['escape'], help: 'Interrupt the turn and end its commands' },
    cancel: { keys: ['ctrl+c'], help: 'Clear the draft; twice on an empty one, quit' },
    quit: { keys: ['ctrl+d'], help: 'Quit, when the draft is empty' },
  },
  approval: {
    once: { keys: ['y'], help: 'Yes' },
    session: { keys: ['a'], help: 'Yes, for the rest of this session' },
    prefix: { keys: ['p'], help: 'Yes, and always for commands that start with this prefix' },
    decline: { keys: ['n', 'd'], help: 'No, and let Codex go on' },
    cancel: { keys: ['escape', 'ctrl+c'], help: 'No, and stop the turn' },
  },
} as const satisfies Record<string, Record<string, Binding>>;

export interface Binding {
  readonly keys: readonly string[];
  readonly help: string;
}

export type Scope = keyof typeof KEYS;
export type Action<In extends Scope> = keyof (typeof KEYS)[In];

export function actionFor<In extends Scope>(scope: In, input: Input): Action<In> | undefined {
  if (input.kind !== 'key') return undefined;
  const bindings: Record<string, Binding> = KEYS[scope];
  return Object.keys(bindings).find((action) => bindings[action]?.keys.includes(input.name)) as Action<In> | undefined;
}

const LABELS: Record<string, string> = { escape: 'Esc', pageup: 'PgUp', pagedown: 'PgDn', ' ': 'Space' };

/** A key as people write it: `Ctrl+J`, `Esc`, `y`. */
export function keyLabel(name: string): string {
  if (name.length === 1) return LABELS[name] ?? name;
  return name.replace(/[a-z]+/g, (word) => LABELS[word] ?? word.replace(/./, (first) => first.toUpperCase()));
}

/** The label of a binding's first key. */
export const keyOf = (binding: Binding) => keyLabel(binding.keys[0] ?? '');
