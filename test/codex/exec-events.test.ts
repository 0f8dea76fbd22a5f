import { expect, test } from 'vitest';
import { decodeExecLine } from '../../src/codex/exec-events.ts';

test.for(['No such model', '{"error":{"message":"No such model"}}', '{"detail":"No such model"}'])(
  'a run that fails with %s gives the words alone',
  (message) => {
    const line = JSON.stringify({ type: 'turn.failed', error: { message } });
    expect(decodeExecLine(line)).toEqual({ type: 'failed', error: 'No such model' });
  },
);
