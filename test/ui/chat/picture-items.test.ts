import { expect, test } from 'vitest';
import { decodeItem } from '../../../src/codex/rpc/decode-item.ts';
import { unstyled } from '../../../src/terminal/style.ts';
import { itemRows } from '../../../src/ui/chat/transcript/item-rows.ts';
import { still, Transcript } from '../../../src/ui/chat/transcript/transcript.ts';

test('a generated picture holds its place in the transcript until it is ready', () => {
  const item = decodeItem(
    { type: 'imageGeneration', id: 'a', status: 'completed', savedPath: '/g/a.png' },
    'completed',
  );
  let answer = 'pending';
  const drawings = { picture: ({ source }) => (source === '/g/a.png' ? answer : {}) };
  const transcript = new Transcript({ width: 40, drawings, showPath: String });
  transcript.add(still((view) => itemRows(item, view)));
  expect([transcript.settle(), transcript.waiting]).toEqual([[], true]);
  expect(transcript.preview(9).map(unstyled)).toEqual(['', '• Generated image /g/a.png']);
  answer = { drawing: { columns: 2, rows: ['##', '##'] } };
  expect(transcript.settle().map(unstyled)).toEqual(['', '• Generated image /g/a.png', '  ##', '  ##']);
});
