import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRolloutHead } from '../../../src/codex/rollouts/files.ts';
import { readPicture, readTail } from '../../../src/codex/rollouts/read.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';
import { itemsOf, readWhole, scanThread, scratchHome, search, textsOf } from './rollout-files.ts';

const pathOf = (name) => corpusPath('rollouts', name);
const expected = existsSync(corpusPath()) ? JSON.parse(readFileSync(pathOf('expected.json'), 'utf8')).files : {};

test.for(Object.entries(expected))('%s has the right counts and messages', async ([name, want]) => {
  const { put } = scratchHome();
  put('parent-session', readFileSync(pathOf('18-fork-tokens-parent.jsonl')));
  const path = put(want.id, readFileSync(pathOf(name)));
  const counts = ({ turns, userMessages, assistantMessages, toolCalls }) => ({
    turns,
    userMessages,
    assistantMessages,
    toolCalls,
  });
  const totals = await scanThread(path);
  expect(totals).toMatchObject({ ...counts(want), totalTokens: want.finalTotalTokens ?? undefined, badLines: 0 });
  const own = want.ownOnly ?? { ...want, tokens: want.finalTotalTokens ?? undefined };
  expect(totals.own).toMatchObject(counts(own));
  expect([totals.own.tokens?.total, totals.inherited.tokens?.total]).toEqual([own.tokens, own.inheritedTokens]);

  const whole = await readWhole(path);
  expect(whole.thread.id).toBe(want.id);
  const ownPart = { thread: { turns: whole.thread.turns.filter((turn) => !turn.inherited && !turn.between) } };
  expect({
    turns: ownPart.thread.turns.length,
    userMessages: itemsOf(ownPart, 'user').length,
    assistantMessages: itemsOf(ownPart, 'assistant').length,
    toolCalls: itemsOf(ownPart).filter(({ call }) => call).length,
  }).toEqual(counts(own));
  expect(itemsOf(whole, 'unknown')).toEqual([]);
  for (const text of textsOf(whole, 'user')) expect(text).not.toMatch(/^[<#]/);

  const paged = await readTail(path, { bytes: 5000 });
  while (paged.earlier) await paged.readEarlier({ bytes: 5000 });
  expect(paged.thread).toEqual(whole.thread);
});

test('what particular files hold', async (context) => {
  needCorpus(context);
  const ide = pathOf('02-v0.39-vscode.jsonl');
  expect(readRolloutHead(ide)).toMatchObject({ cliVersion: '0.39.0', preview: expect.stringMatching(/^幫我檢查一下/) });
  expect(await search(ide, 'my IDE setup')).toEqual([]);
  expect(await search(ide, '幫我檢查一下 GO.MOD')).toMatchObject([{ kind: 'user' }]);

  const withImage = await readWhole(pathOf('09-v0.123-image.jsonl'));
  expect(JSON.stringify(withImage.thread)).not.toContain('base64');
  expect(await readPicture(itemsOf(withImage, 'user')[0].pictures[0])).toMatch(/^data:image\/png;base64,iVBOR/);

  const spawns = itemsOf(await readWhole(pathOf('10-v0.123-parent.jsonl')), 'subagent').filter(
    ({ action }) => action === 'spawnAgent',
  );
  expect(spawns.map(({ state, threadIds }) => threadIds[0] ?? state)).toEqual([
    'failed',
    'failed',
    expected['11-v0.123-child-a.jsonl'].id,
    expected['12-v0.123-child-b.jsonl'].id,
  ]);
  expect(readRolloutHead(pathOf('11-v0.123-child-a.jsonl'))).toMatchObject({
    source: 'subagent',
    parentId: expected['10-v0.123-parent.jsonl'].id,
  });

  const [replayed] = (await readWhole(pathOf('13-v0.128-forked-subagent.jsonl'))).thread.turns;
  expect(replayed).toMatchObject({ inherited: true, startedAt: 1778178417000 });
  expect(replayed.items.filter(({ kind }) => kind === 'assistant').map((item) => item.completedAt)).toEqual(
    Array(11).fill(undefined),
  );

  // Without its parent, nothing tells this fork's replay from its own work.
  expect(await scanThread(pathOf('19-fork-tokens-child.jsonl'))).not.toHaveProperty('own');

  const zoo = await readWhole(pathOf('16-v0.146-record-zoo.jsonl'));
  expect(zoo.badLines).toBe(0);
  expect(itemsOf(zoo, 'unknown').map(({ type }) => type)).toContain('guardian_assessment');
});
