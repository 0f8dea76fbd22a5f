import { expect, test } from 'vitest';
import { parseStage } from '../../../src/bridge/watch/rules.ts';

test.each([
  ['STAGE: 写作 | 进展=有 | 证据=notes/plan.md', 'made', true],
  ['STAGE：写作｜进展＝有推进，证据＝main.py：１２', 'made', true],
  ['STAGE: 进展=有 但没有推进测试 证据=感觉不错', 'made', false],
  ['STAGE: 进展=没有 | 证据=无', 'none', false],
  ['STAGE：进展：未推进；证据：无', 'none', false],
  ['STAGE: 进展=暂无 证据=C:\\log', 'none', true],
  ['STAGE: 进展=本轮没有进展', 'none', false],
  ['STAGE: 进展= | 证据=有', 'unclear', false],
  ['STAGE: draft | progress=yes | evidence=https://example.test', 'made', true],
  ['STAGE: a/b Progress = Yes evidence=N/A', 'made', false],
  ['STAGE: progress=none | evidence=none', 'none', false],
  ['STAGE: progress="no progress" evidence=log:3', 'none', true],
  ['STAGE: progress=no_progress', 'none', false],
  ['STAGE: progress=unknown', 'unclear', false],
  ['intro\r\n  - STAGE: progress=yes | evidence=trust me\r\nsee a/b', 'made', false],
  ['<heartbeat><message>STAGE: progress=yes evidence=trust me</message></heartbeat>', 'made', false],
])('%j', (reply, progress, hasEvidence) => {
  expect(parseStage(reply)).toEqual({ progress, hasEvidence });
});

test('a mention inside a sentence is no stage line', () => {
  expect(parseStage('I left out STAGE: progress=yes')).toBeUndefined();
});
