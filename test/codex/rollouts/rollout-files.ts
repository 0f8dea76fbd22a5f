import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { readTail } from '../../../src/codex/rollouts/read.ts';
import { Scan } from '../../../src/codex/rollouts/scan.ts';
import { searchRollouts } from '../../../src/codex/rollouts/search.ts';
import { makeScratch } from '../../support/scratch.ts';

const FIXTURES = fileURLToPath(new URL('../../fixtures/rollouts', import.meta.url));
export const fixture = (version) => join(FIXTURES, `${version}.jsonl`);
export const fixtures = () => readdirSync(FIXTURES).map((name) => join(FIXTURES, name));

export const readWhole = (path) => readTail(path, { bytes: Infinity });
export const itemsOf = ({ thread }, kind) =>
  thread.turns.flatMap((turn) => turn.items).filter((item) => (kind ? item.kind === kind : item.kind !== 'context'));
export const textsOf = (reading, kind) => itemsOf(reading, kind).map(({ text }) => text);

export async function search(path, text, options) {
  const matches = [];
  for await (const match of searchRollouts([{ threadId: 't', path }], text, options)) matches.push(match);
  return matches;
}

/** A scratch home, and a way to put a rollout in it. */
export function scratchHome() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const home = join(scratch.path, '家 home');
  const put = (id, content, folder = 'sessions/2026/01/02') => {
    const path = join(home, folder, `rollout-2026-01-02T03-04-05-${id}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  };
  return { home, put };
}

export const line = (type, payload) => `${JSON.stringify({ timestamp: '2026-01-02T03:04:05Z', type, payload })}\n`;
export const header = (id, more) => line('session_meta', { id, ...more });
export const asked = (message) => line('event_msg', { type: 'user_message', message });
export const said = (text) =>
  line('response_item', { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });

export const scanThread = (path, options?) => new Scan(path, options).advance();
