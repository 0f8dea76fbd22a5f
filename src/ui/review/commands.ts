import { TextField } from '../field/text-field.ts';
import { type Command, commands, keyOf } from '../kit/commands.ts';
import { isComment } from './notes.ts';
import type { Review } from './review.ts';

const inList = (review: Review) => review.noteIndex !== undefined;
const inDiff = (review: Review) => !inList(review) && review.file;
const onDiff = (keys: string[], help: string, run: Command<Review>['run'], hint?: string): Command<Review> => ({
  keys,
  help,
  hint,
  when: inDiff,
  run,
});

/** Moving about, and leaving. */
export const REVIEW = commands<Review>()({
  up: { keys: ['up', 'k'], help: 'Up one line', run: (review) => review.move(-1) },
  down: { keys: ['down', 'j'], help: 'Down one line', run: (review) => review.move(1) },
  pageUp: { keys: ['pageup', 'ctrl+b'], help: 'Up one page', run: (review) => review.move(-review.height) },
  pageDown: { keys: ['pagedown', 'ctrl+f'], help: 'Down one page', run: (review) => review.move(review.height) },
  first: { keys: ['home', 'g'], help: 'First line', run: (review) => review.move(-Infinity) },
  last: { keys: ['end', 'G'], help: 'Last line', run: (review) => review.move(Infinity) },
  nextFile: onDiff(['right', 'l'], 'Next file', (review) => review.stepFile(1), 'file'),
  previousFile: onDiff(['left', 'h'], 'Previous file', (review) => review.stepFile(-1)),
  nextHunk: onDiff([']'], 'Next hunk', (review) => review.stepHunk(1), 'hunk'),
  previousHunk: onDiff(['['], 'Previous hunk', (review) => review.stepHunk(-1)),
  search: onDiff(
    ['/'],
    'Search changed lines and paths',
    (review) => {
      review.entry = { field: new TextField() };
    },
    'search',
  ),
  nextMatch: onDiff(['n'], 'Next match', (review) => review.find(1)),
  previousMatch: onDiff(['N'], 'Previous match', (review) => review.find(-1)),
  nextTurn: { keys: ['t'], help: 'Next turn, or the whole task', hint: 'turn', run: (review) => review.stepTurn(1) },
  previousTurn: { keys: ['T'], help: 'Previous turn', run: (review) => review.stepTurn(-1) },
  layout: onDiff(['|'], 'Side by side, or one column', (review) => {
    review.prefersUnified = !review.prefersUnified;
  }),
  refresh: { keys: ['r'], help: 'Read the files again', run: (review) => review.load(review.turn) },
  land: { keys: ['L'], help: 'Land the task', hint: 'land', run: (review) => review.leave('land') },
  chat: { keys: ['o'], help: "Open the task's chat", hint: 'chat', run: (review) => review.leave('chat') },
  help: { keys: ['?'], help: 'List the keys', hint: 'keys', run: (review) => review.help.open() },
  back: {
    keys: ['escape', 'q', 'ctrl+c'],
    help: 'Back',
    hint: 'back',
    run: (review) => {
      if (inList(review)) review.noteIndex = undefined;
      else if (review.view?.anchor !== undefined) review.view.anchor = undefined;
      else review.leave('back');
    },
  },
});

const undo: Command<Review> = {
  keys: ['u'],
  help: 'Undo the last discard',
  hint: ({ changes }) => changes.discards > 0 && 'undo',
  run: (review) => review.undo(),
};

/** What is said about the changes, and done to them. */
export const VERDICT = commands<Review>()({
  seen: onDiff([' '], 'Mark the file as seen, or not', (review) => review.toggleSeen(), 'seen'),
  select: onDiff(['v'], 'Select lines', ({ view }) => {
    if (view) view.anchor = view.anchor === undefined ? view.cursor : undefined;
  }),
  comment: {
    keys: ['c'],
    help: 'Comment, or edit the comment',
    hint: (review) => (review.note && isComment(review.note) ? 'edit' : inDiff(review) && 'comment'),
    run: (review) => review.comment(),
  },
  commentOnFile: onDiff(['C'], 'Comment on the whole file', (review) => review.comment(true)),
  delete: {
    keys: ['delete', 'backspace'],
    help: 'Delete the comment',
    hint: 'delete',
    when: ({ note }) => note && isComment(note),
    run: (review) => review.notices.attempt(review.deleteComment()),
  },
  tick: {
    keys: ['x'],
    help: 'Tick the finding, to send it',
    hint: 'tick',
    when: ({ note }) => note && !isComment(note),
    run: (review) => review.tick(),
  },
  list: {
    keys: ['tab'],
    help: 'List comments and findings',
    hint: (review) => (inList(review) ? 'diff' : review.notes.all.length > 0 && 'list'),
    run: (review) => {
      review.noteIndex = inList(review) ? undefined : 0;
    },
  },
  show: {
    keys: ['enter'],
    help: 'Go from the list to the lines',
    hint: 'show',
    when: (review) => inList(review) && review.note,
    run: (review) => review.showNote(),
  },
  send: {
    keys: ['S'],
    help: 'Send comments and ticked findings',
    hint: ({ notes }) => `send ${notes.outgoing.length}`,
    when: ({ notes }) => notes.outgoing.length > 0,
    run: (review) => review.send(),
  },
  discardHunk: onDiff(['d'], 'Discard the hunk', (review) => review.discard('hunk', keyOf(undo)), 'discard'),
  discardFile: onDiff(['D'], "Discard the file's changes", (review) => review.discard('file', keyOf(undo))),
  undo,
});
