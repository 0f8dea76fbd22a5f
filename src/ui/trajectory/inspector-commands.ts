import { count } from '../../base/text.ts';
import { copyText } from '../../terminal/clipboard.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { TextField } from '../field/text-field.ts';
import { commands } from '../kit/commands.ts';
import type { Explorer } from './explorer.ts';

const SHIFT_CELLS = 16;

const isTree = ({ inspector }: Pick<Explorer, 'inspector'>) => inspector.levels > 1;
export const isSearched = ({ inspector }: Pick<Explorer, 'inspector'>) => inspector.search.query !== '';

export const INSPECTOR = commands<Pick<Explorer, 'inspector' | 'notices' | 'frame' | 'state'>>()({
  clear: {
    keys: ['escape'],
    help: 'Clear the search',
    hint: 'clear',
    when: isSearched,
    run: ({ inspector }) => inspector.search.reset(),
  },
  search: {
    keys: ['/'],
    help: "Search the record's text",
    hint: 'search',
    run({ inspector, state }) {
      inspector.startSearch();
      state.patch({ search: new TextField('') });
    },
  },
  nextMatch: {
    keys: ['n'],
    help: 'Next match in the text',
    hint: 'next',
    when: isSearched,
    run: ({ inspector }) => inspector.search.step(1),
  },
  previousMatch: {
    keys: ['N'],
    help: 'Previous match in the text',
    when: isSearched,
    run: ({ inspector }) => inspector.search.step(-1),
  },
  copy: {
    keys: ['c', 'y'],
    help: 'Copy the part, verbatim',
    hint: 'copy',
    async run({ inspector, notices, frame }) {
      const part = await inspector.wholePart();
      if (!part) return notices.say('info', 'There is no text to copy.');
      const what = `${safeLine(part.title)}, ${count(part.text.length, 'character')}`;
      const isCopied = (await copyText(part.text, frame.env)) === 'copied';
      notices.say('done', isCopied ? `Copied ${what}` : `Sent ${what}, to the terminal's clipboard`);
    },
  },
  nextPart: {
    keys: ['tab', ']'],
    help: 'Next part',
    hint: 'part',
    run: ({ inspector }) => inspector.pager.nextPart(1),
  },
  previousPart: {
    keys: ['shift+tab', '['],
    help: 'Previous part',
    run: ({ inspector }) => inspector.pager.nextPart(-1),
  },
  raw: { keys: ['r'], help: 'Show or leave the raw JSON', hint: 'raw', run: ({ inspector }) => inspector.toggleRaw() },
  wrap: { keys: ['w'], help: 'Wrap long lines, or not', hint: 'wrap', run: ({ inspector }) => inspector.toggleWrap() },
  left: {
    keys: ['left', 'h'],
    help: 'Scroll left, when not wrapped',
    run: ({ inspector }) => inspector.shiftBy(-SHIFT_CELLS),
  },
  right: {
    keys: ['right', 'l'],
    help: 'Scroll right, when not wrapped',
    run: ({ inspector }) => inspector.shiftBy(SHIFT_CELLS),
  },
  fold: {
    keys: ['-'],
    help: 'Fold JSON by one level',
    hint: (page) => isTree(page) && 'fold',
    run: ({ inspector }) => inspector.unfold(-1),
  },
  unfold: {
    keys: ['+', '='],
    help: 'Unfold JSON by one level',
    hint: (page) => isTree(page) && 'unfold',
    run: ({ inspector }) => inspector.unfold(1),
  },
});
