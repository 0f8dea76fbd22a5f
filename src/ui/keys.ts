import type { Input } from '../terminal/input.ts';
import { SUSPEND_KEY } from '../terminal/key-names.ts';

/** Every key, by where it works. Dispatch, help, footers and the manual all read this table. */
export const KEYS = {
  field: {
    left: { keys: ['left', 'ctrl+b'], help: 'Back one character' },
    right: { keys: ['right', 'ctrl+f'], help: 'Forward one character' },
    up: { keys: ['up', 'ctrl+p'], help: 'Up one line, or back in history' },
    down: { keys: ['down', 'ctrl+n'], help: 'Down one line, or on in history' },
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
    queue: { keys: ['tab'], help: 'Queue the message for a turn of its own; when idle, send it' },
    takeBack: { keys: ['shift+left', 'alt+up'], help: 'Take the last queued message back, to edit it' },
    interrupt: {
      keys: ['escape'],
      help: 'Interrupt the turn and end its commands; twice when idle, go back to an earlier prompt',
    },
    cancel: { keys: ['ctrl+c'], help: 'Clear the draft; twice on an empty one, quit' },
    agents: { keys: ['left'], help: 'Open the agents page, when the draft is empty' },
    trajectory: { keys: ['ctrl+t'], help: 'Open the trajectory' },
    copy: { keys: ['ctrl+o'], help: 'Copy the last answer' },
    latestCall: { keys: ['alt+o', 'f4'], help: 'Inspect the latest tool call' },
    quit: { keys: ['ctrl+d'], help: 'Quit, when the draft is empty' },
  },
  settings: {
    plan: { keys: ['shift+tab'], help: 'Turn plan mode on or off' },
    lessEffort: { keys: ['alt+,'], help: 'Lower the effort' },
    moreEffort: { keys: ['alt+.'], help: 'Raise the effort' },
  },
  composer: {
    search: { keys: ['ctrl+r'], help: 'Search the history' },
    editor: { keys: ['ctrl+g'], help: 'Edit the draft in $VISUAL or $EDITOR' },
    image: { keys: ['ctrl+v', 'alt+v'], help: "Attach the clipboard's image" },
    shortcuts: { keys: ['?'], help: 'Show the keys, when the draft is empty' },
  },
  completion: {
    up: { keys: ['up', 'ctrl+p'], help: 'The one above' },
    down: { keys: ['down', 'ctrl+n'], help: 'The one below' },
    complete: { keys: ['tab'], help: 'Complete' },
    accept: { keys: ['enter'], help: 'Complete, and run a command' },
    close: { keys: ['escape'], help: 'Close the list' },
  },
  history: {
    older: { keys: ['ctrl+r', 'down', 'ctrl+n'], help: 'An older match' },
    newer: { keys: ['ctrl+s', 'up', 'ctrl+p'], help: 'A newer match' },
    accept: { keys: ['enter', 'tab'], help: 'Put it into the composer' },
    cancel: { keys: ['escape', 'ctrl+c', 'ctrl+g'], help: 'Back to the draft' },
  },
  menu: {
    up: { keys: ['up', 'ctrl+p'], help: 'The choice above' },
    down: { keys: ['down', 'ctrl+n'], help: 'The choice below' },
    accept: { keys: ['enter'], help: 'Take it; so does its number' },
    cancel: { keys: ['escape', 'ctrl+c'], help: 'Close' },
  },
  approval: {
    once: { keys: ['y'], help: 'Yes' },
    session: { keys: ['a'], help: 'Yes, for the rest of this session' },
    prefix: { keys: ['p'], help: 'Yes, and always for commands that start with this prefix' },
    decline: { keys: ['n', 'd'], help: 'No, and let Codex go on' },
    cancel: { keys: ['escape', 'ctrl+c'], help: 'No, and stop the turn' },
  },
  form: {
    up: { keys: ['up'], help: 'The option above' },
    down: { keys: ['down'], help: 'The option below' },
    accept: { keys: ['enter'], help: "Answer and go on; so does an option's number" },
    tick: { keys: [' '], help: 'Tick an option, where several are allowed' },
    note: { keys: ['tab'], help: "Add a note to an option of the model's" },
    back: { keys: ['shift+tab'], help: 'Back to the question before' },
    decline: { keys: ['ctrl+x'], help: 'Decline, and let Codex go on' },
    cancel: { keys: ['escape', 'ctrl+c'], help: 'Decline, and stop the turn' },
  },
  window: {
    suspend: { keys: [SUSPEND_KEY], help: 'Suspend codexy, on any page; `fg` brings it back' },
  },
  list: {
    up: { keys: ['up', 'k', 'ctrl+p'], help: 'Up' },
    down: { keys: ['down', 'j', 'ctrl+n'], help: 'Down' },
    previousGroup: { keys: ['shift+up'], help: 'Previous group' },
    nextGroup: { keys: ['shift+down'], help: 'Next group' },
    pageUp: { keys: ['pageup'], help: 'Up one page' },
    pageDown: { keys: ['pagedown'], help: 'Down one page' },
    first: { keys: ['home'], help: 'First row' },
    last: { keys: ['end'], help: 'Last row' },
    mark: { keys: [' '], help: 'Select, to act on several' },
    search: { keys: ['/'], help: 'Search titles and messages' },
    showBin: { keys: ['ctrl+b', 'b'], help: 'Show or leave the bin' },
    showArchive: { keys: ['v'], help: 'Show or leave the archive' },
    undo: { keys: ['u', 'alt+z'], help: 'Undo a bin or an archive' },
    refresh: { keys: ['ctrl+r'], help: 'Refresh' },
    help: { keys: ['?'], help: 'Show the keys' },
    back: { keys: ['escape'], help: 'Clear, or go back' },
    quit: { keys: ['q', 'ctrl+c'], help: 'Quit; tasks keep running' },
  },
  tasks: {
    open: { keys: ['enter', 'right'], help: 'Open the chat' },
    start: { keys: ['n'], help: 'Start a task from here' },
    newChat: { keys: ['c'], help: 'Open a new chat' },
    reply: { keys: ['m'], help: 'Reply with a message' },
    approve: { keys: ['y'], help: 'Approve what it asks, once' },
    answer: { keys: ['1', '2', '3', '4', '5'], help: 'Give a numbered answer' },
    trajectory: { keys: ['t', 'ctrl+t'], help: 'Open the trajectory' },
    stop: { keys: ['x'], help: 'Stop the turn' },
    rename: { keys: ['r'], help: 'Rename' },
    pin: { keys: ['p'], help: 'Pin or unpin' },
    fork: { keys: ['f'], help: 'Fork' },
    bin: { keys: ['ctrl+k', 'd'], help: 'Move to the bin for 30 days' },
    archive: { keys: ['ctrl+e', 'a'], help: 'Archive, with no expiry' },
    nextFilter: { keys: ['tab'], help: 'Next status filter' },
    previousFilter: { keys: ['shift+tab'], help: 'Previous status filter' },
    group: { keys: ['g'], help: 'Group by status or project' },
  },
  bin: {
    restore: { keys: ['enter'], help: 'Restore' },
    deleteForGood: { keys: ['D'], help: 'Delete for good; it asks first' },
  },
  archive: {
    unarchive: { keys: ['enter'], help: 'Unarchive' },
    bin: { keys: ['ctrl+k', 'd'], help: 'Move to the bin for 30 days' },
  },
  picker: {
    choose: { keys: ['enter'], help: 'Choose the thread' },
    up: { keys: ['up', 'ctrl+p'], help: 'Up' },
    down: { keys: ['down', 'ctrl+n'], help: 'Down' },
    pageUp: { keys: ['pageup'], help: 'Up one page' },
    pageDown: { keys: ['pagedown'], help: 'Down one page' },
    folders: { keys: ['ctrl+f'], help: 'Show this folder or all folders' },
    archive: { keys: ['tab'], help: 'Show or leave the archive' },
    back: { keys: ['escape'], help: 'Clear the search, or leave' },
    quit: { keys: ['ctrl+c'], help: 'Leave' },
  },
  trajectory: {
    view: { keys: ['1', '2', '3', '4'], help: 'Ledger, time, graph, statistics' },
    nextView: { keys: ['tab'], help: 'Next view' },
    previousView: { keys: ['shift+tab'], help: 'Previous view' },
    up: { keys: ['up', 'k'], help: 'Up; it stops following' },
    down: { keys: ['down', 'j'], help: 'Down' },
    pageUp: { keys: ['pageup'], help: 'Up one page' },
    pageDown: { keys: ['pagedown'], help: 'Down one page' },
    first: { keys: ['home', 'g'], help: 'To the top; again loads more' },
    last: { keys: ['end', 'G'], help: 'To the end, and follow it' },
    inspect: { keys: ['enter'], help: 'Inspect the record' },
    subagent: { keys: ['s'], help: "Open the subagent's trajectory" },
    search: { keys: ['/'], help: 'Search what is loaded' },
    nextMatch: { keys: ['n'], help: 'Next match' },
    previousMatch: { keys: ['N'], help: 'Previous match' },
    loadAll: { keys: ['L'], help: 'Load the whole thread' },
    help: { keys: ['?'], help: 'Show the keys' },
    back: { keys: ['escape'], help: 'Clear, or go back' },
    close: { keys: ['q', 'ctrl+c', 'ctrl+t'], help: 'Close the trajectory' },
  },
  ledger: {
    previousTurn: { keys: ['[', 'shift+up'], help: 'Previous turn' },
    nextTurn: { keys: [']', 'shift+down'], help: 'Next turn' },
    toggle: { keys: [' '], help: 'Fold or unfold' },
    fold: { keys: ['left', 'h'], help: 'Fold' },
    unfold: { keys: ['right', 'l'], help: 'Unfold' },
    toggleAll: { keys: ['z'], help: 'Fold or unfold every turn' },
  },
  inspector: {
    nextPart: { keys: ['tab', ']'], help: 'Next part' },
    previousPart: { keys: ['shift+tab', '['], help: 'Previous part' },
    copy: { keys: ['c', 'y'], help: 'Copy the part, verbatim' },
    raw: { keys: ['r'], help: 'Show or leave the raw JSON' },
    wrap: { keys: ['w'], help: 'Wrap long lines, or not' },
    left: { keys: ['left', 'h'], help: 'Scroll left, when not wrapped' },
    right: { keys: ['right', 'l'], help: 'Scroll right, when not wrapped' },
    fold: { keys: ['-'], help: 'Fold JSON by one level' },
    unfold: { keys: ['+', '='], help: 'Unfold JSON by one level' },
  },
  time: {
    earlier: { keys: ['left', 'h'], help: 'Move the time cursor back' },
    later: { keys: ['right', 'l'], help: 'Move the time cursor on' },
    range: { keys: [' '], help: 'Start or end a range' },
    zoomIn: { keys: ['+', '='], help: 'Zoom in at the cursor' },
    zoomOut: { keys: ['-'], help: 'Zoom out' },
    panEarlier: { keys: ['<', 'shift+left'], help: 'Pan back' },
    panLater: { keys: ['>', 'shift+right'], help: 'Pan on' },
    zoomTurn: { keys: ['t'], help: 'Zoom to the turn' },
    fit: { keys: ['0'], help: 'Fit all that is loaded' },
  },
  graph: {
    replay: { keys: ['r'], help: 'Start or end a replay' },
    pause: { keys: [' '], help: 'Pause the replay or the flow' },
    speed: { keys: ['x'], help: 'Replay at ×1, ×2 or ×4' },
    edges: { keys: ['e'], help: 'Highlight the next kind of edge' },
    earlier: { keys: ['['], help: 'Move the window back' },
    later: { keys: [']'], help: 'Move the window on' },
  },
  entry: {
    accept: { keys: ['enter'], help: 'Send the message, set the name, or keep the search' },
    leave: { keys: ['escape', 'ctrl+c'], help: 'Back to the list; a message stays as a draft' },
  },
  question: {
    yes: { keys: ['y'], help: 'Yes' },
    no: { keys: ['n', 'escape', 'enter', 'ctrl+c'], help: 'No' },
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
