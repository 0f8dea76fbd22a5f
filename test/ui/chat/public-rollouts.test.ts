import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTail } from '../../../src/codex/rollouts/read.ts';
import { shownTurns } from '../../../src/codex/rollouts/shown-turns.ts';
import { unstyled } from '../../../src/terminal/style.ts';
import { textWidth } from '../../../src/terminal/width.ts';
import { CallNumbers } from '../../../src/ui/chat/transcript/call-numbers.ts';
import { Transcript } from '../../../src/ui/chat/transcript/transcript.ts';
import { viewOf } from '../../../src/ui/chat/transcript/view.ts';
import { TranscriptWriter } from '../../../src/ui/chat/transcript/writer.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';

const WIDTH = 120;
const surface = { env: {}, host: { missing: {} }, reading: { isFull: false }, drawings: { formula: () => 'text' } };

function rowsOf(thread) {
  const transcript = new Transcript(
    viewOf(
      surface,
      () => WIDTH,
      () => thread.cwd,
    ),
  );
  new TranscriptWriter(transcript, new CallNumbers()).follow({ ...thread, warnings: [], turns: shownTurns(thread) });
  const rows = [];
  for (let more = transcript.settle(true); more.length > 0; more = transcript.settle(true)) rows.push(...more);
  return rows;
}

const isSaid = ({ kind }) => kind === 'user' || kind === 'assistant';

test('in each public rollout, all but the prompts and answers costs at most four rows for each tool call', async (context) => {
  needCorpus(context);
  const expected = JSON.parse(readFileSync(corpusPath('rollouts', 'expected.json'), 'utf8'));
  const counted = Object.entries(expected.files ?? expected).filter(
    ([name, { toolCalls }]) => toolCalls > 0 && !name.includes('zoo'),
  );
  expect(counted.length).toBeGreaterThan(5);
  for (const [name, { toolCalls }] of counted) {
    const { thread } = await readTail(corpusPath('rollouts', name), { bytes: Infinity });
    const rows = rowsOf(thread);
    const said = rowsOf({
      ...thread,
      turns: thread.turns.map((turn) => ({ ...turn, items: turn.items.filter(isSaid) })),
    });
    expect(rows.filter((row) => textWidth(row) > WIDTH)).toEqual([]);
    expect((rows.length - said.length) / toolCalls, name).toBeLessThanOrEqual(4);
  }
});

test('a call that the loaded tail cuts in half is left out', async (context) => {
  needCorpus(context);
  for (let bytes = 2000; bytes < 60_000; bytes += 2000) {
    const { thread } = await readTail(corpusPath('rollouts', '10-v0.123-parent.jsonl'), { bytes });
    expect(unstyled(rowsOf(thread).join('\n'))).not.toMatch(/Chunk ID|Called tool\b/);
  }
});
