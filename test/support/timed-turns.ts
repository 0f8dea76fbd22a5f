// Turns whose times are known exactly, and the page that shows them.
import { onTestFinished } from 'vitest';
import { launchBrowser } from './browser.ts';
import { needPrograms } from './needs.ts';
import { openWebPage, sourceOf } from './web-page.ts';

export const START = Date.UTC(2026, 2, 1, 10);

/** `selected` reads the selected row or chip, and `show` changes the thread. */
export async function openTurns(context, sections, more = {}) {
  needPrograms(context, 'chromium');
  const browser = await launchBrowser();
  const source = sourceOf(sections, more);
  onTestFinished(() => browser.close());
  const { page, close } = await openWebPage(browser, source, { timezoneId: 'UTC', width: 1300, height: 900 });
  onTestFinished(close);
  return {
    page,
    source,
    show: (next, rest = {}) => source.state.patch({ sections: next, ...rest }),
    selected: () => page.locator('[role=option][aria-selected=true]').innerText(),
  };
}

/** Ten seconds from `startedAt`: a prompt, a thought, a cell with one call of its own, and an answer. */
export function tenSecondTurn(number, startedAt = START + (number - 1) * 10_000) {
  const id = `turn-${number}`;
  const record = (name, kind, at, rest) => ({
    id: `${name}-${number}`,
    kind,
    sectionId: id,
    label: name,
    summary: `${name} of turn ${number}`,
    state: 'completed',
    startedAt: startedAt + at,
    item: { kind, text: '', images: [] },
    ...rest,
  });
  const item = { kind: 'command', command: 'ls', output: '', call: { name: 'exec', input: '', output: 'done' } };
  const records = [
    record('ask', 'user', 0),
    record('think', 'reasoning', 2000, { step: 1, durationMs: 400 }),
    record('cell', 'tool', 2400, { step: 1, durationMs: 4600, item, callId: `call_${number}x` }),
    record('grep', 'nested-tool', 4000, { step: 1, durationMs: 1000, item, parentId: `cell-${number}` }),
    record('answer', 'assistant', 8000, { step: 2, durationMs: 2000 }),
  ];
  const timing = { startedAt, durationMs: 10_000, timeToFirstTokenMs: 2000 };
  return { id, number, between: false, state: 'completed', ...timing, requests: [], records };
}

/** The same turn while its cell runs. */
export function runningTurn(number) {
  const { records, durationMs: _, ...turn } = tenSecondTurn(number);
  const cell = { ...records[2], state: 'running', durationMs: undefined };
  return { ...turn, state: 'running', records: [records[0], records[1], cell] };
}
