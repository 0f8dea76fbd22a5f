import { expect, test } from 'vitest';
import { unstyled } from '../../../src/terminal/style.ts';
import { EMPTY_THREAD } from '../../../src/thread/model.ts';
import { CallNumbers } from '../../../src/ui/chat/transcript/call-numbers.ts';
import { Transcript } from '../../../src/ui/chat/transcript/transcript.ts';
import { WholeHistory } from '../../../src/ui/chat/transcript/whole-history.ts';
import { TranscriptWriter } from '../../../src/ui/chat/transcript/writer.ts';
import { gate, openLab, sayInParts } from '../../support/lab.ts';

/** In this form the next key may follow at once. */
const ESCAPE = '\x1b[27u';

const turnOf = (id, text, state = 'completed') => ({
  id,
  state,
  items: [{ id: `a${id}`, kind: 'assistant', state, text }],
});

/** A chat that shows only its running turn, after 1,000 turns with a formula each. */
function openChat(load = async (_signal) => {}) {
  const past = Array.from({ length: 1000 }, (_, at) => turnOf(`${at}`, `old ${at} $x_{${at}}$`));
  const [asked, ready] = [new Set(), new Set()];
  const formula = ({ tex }) => (ready.has(tex) ? 'text' : asked.add(tex) && 'pending');
  const view = { width: 80, drawings: { formula }, showPath: String };
  const [live, calls] = [new Transcript(view), new CallNumbers()];
  const writer = new TranscriptWriter(live, calls);
  let thread = { ...EMPTY_THREAD, turns: [] };
  const feed = {
    get: () => ({ thread }),
    async call(_row, _input, { signal }) {
      await load(signal);
      thread = { ...thread, turns: [...past, ...thread.turns] };
    },
  };
  const history = new WholeHistory(live, feed, calls, () => view);
  const chat = {
    history,
    printed: '',
    tail: () => live.preview(30, undefined, history.holdsChatBack).join('\n'),
    answer(text, state, approvals = []) {
      thread = { ...thread, approvals, turns: [...thread.turns.slice(0, -1), turnOf('live', text, state)] };
      chat.settle();
    },
    settle() {
      writer.follow(thread);
      for (let rows = history.settle(); rows.length > 0; rows = history.settle())
        chat.printed += `${unstyled(rows.join('\n'))}\n`;
      while (history.waiting && history.askAhead());
    },
    typeset() {
      for (const tex of asked) ready.add(tex);
      chat.settle();
    },
  };
  chat.answer('new one\n\nnew two\n\nnew', 'running');
  return chat;
}

test('formulas are asked for across turns, and a new answer is in view meanwhile and printed once after it', async () => {
  const chat = openChat();
  await chat.history.start();
  chat.settle();
  chat.answer('new one\n\nnew two\n\nnew three', 'completed');
  chat.typeset();
  expect(chat.tail()).toContain('new three');
  expect(chat.printed).not.toContain('new three');
  chat.typeset();
  expect(chat.history.doing.get()).toBeUndefined();
  expect(chat.printed.match(/(?<=old )\d+/g).map(Number)).toEqual([...Array(1000).keys()]);
  expect(chat.printed.match(/new \w+/g)).toEqual(['new one', 'new two', 'new three']);
  expect(chat.printed).toMatch(/old 999[^]*The chat goes on[^]*new three/);
});

test('a request gets past it, and a stop says where it was', async () => {
  const chat = openChat();
  await chat.history.start();
  const request = { id: '1', subject: { kind: 'command', command: 'echo asked', grants: [] } };
  chat.settle();
  chat.answer('new one\n\nnew two\n\nnew three', 'completed', [request]);
  chat.typeset();
  expect(chat.printed).toMatch(/new three[^]*echo asked\n$/);
  chat.answer('new one\n\nnew two\n\nnew three', 'completed');
  expect(chat.history.stop()).toBe(true);
  chat.typeset();
  expect(chat.printed).toMatch(/echo asked[^]*The history goes on[^]*old 599[^]*stopped after 600 of 1,000 turns\.\n$/);
  expect(chat.printed).not.toContain('old 600');
  expect(chat.history.stop()).toBe(false);
});

test('its loading can be stopped', async () => {
  const chat = openChat((signal) => new Promise((_, reject) => signal.addEventListener('abort', reject)));
  const started = chat.history.start();
  expect(chat.history.stop()).toBe(true);
  await started;
  chat.answer('new one\n\nnew two\n\nnew three', 'completed');
  expect(chat.printed).toMatch(/new three[^]*stopped before its first turn/);
  expect(chat.printed).not.toContain('old');
});

test('the Esc that stops it leaves the running turn alone', async () => {
  const rest = gate();
  const lab = await openLab({
    long: `${'A line.\n\n'.repeat(500)}The end.`,
    go: sayInParts('Begun.\n\nAnd', rest.opened, ' finished.'),
  });
  const chat = lab.open(['long']);
  await chat.until(/The end[^]*ready/);
  chat.submit('go');
  await chat.until('Begun.');
  chat.submit('/history');
  chat.write(ESCAPE);
  chat.paste('typed');
  await chat.until('typed');
  rest.open();
  await chat.until(/And finished\.[^]*ready/);
  expect(chat.history().match(/Begun|And finished|nterrupted/g)).toEqual(['Begun', 'And finished']);
});
