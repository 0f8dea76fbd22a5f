import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyPatch, askToRun, gate, never, openLab, runCommand, sayInParts } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';
import { startRelay } from '../support/relay.ts';
import { SUBAGENT_CONFIG, spawnV1 } from '../support/subagents.ts';

const paragraphs = (from, to) => Array.from({ length: to - from }, (_, n) => `Paragraph ${from + n} ends.\n\n`);
const printed = (chat, pattern) => chat.history().match(pattern) ?? [];

async function openRelayed(lab, ...args) {
  const witness = await lab.conversation();
  const relay = await startRelay(lab);
  const chat = lab.open([...args, '--remote', relay.address, '-C', lab.project], { cols: 140 });
  /** Breaks the link, and mends it once `meanwhile` is done. */
  async function cutDuring(meanwhile) {
    const mended = gate();
    relay.pause = mended.opened;
    relay.cut();
    await chat.until('Reconnecting…');
    await meanwhile();
    mended.open();
    await chat.untilGone('Reconnecting…');
  }
  return { chat, relay, witness, cutDuring };
}

const cameToRest = (lab) => expect.poll(async () => (await lab.json(['threads'])).threads[0].status).toBe('ready');

test('work that ends while the link is down is unknown until the catch-up, and is then printed once', async () => {
  const rest = gate();
  const lab = await openLab({
    talk: sayInParts(...paragraphs(0, 3), 'Half', rest.opened, ' a line.\n\n', ...paragraphs(3, 6)),
    next: [runCommand('echo queued-output'), 'next is done'],
  });
  const { chat, cutDuring } = await openRelayed(lab, 'talk');
  await chat.until('Half');
  chat.paste('next');
  chat.write(KEY.tab);
  await chat.until(/Queued[^]*↳ next/);
  await cutDuring(async () => {
    expect(chat.screen()).toContain('not known yet');
    expect(chat.screen()).not.toContain('Working');
    rest.open();
    await expect.poll(() => lab.requests).toHaveLength(3);
    await cameToRest(lab);
  });
  await chat.until(/next is done[^]*ready/);
  expect(printed(chat, /Paragraph \d ends\./g)).toEqual(paragraphs(0, 6).map((text) => text.trim()));
  expect(printed(chat, /Half.*|› talk|› next|nterrupted|next is done/g)).toEqual([
    '› talk',
    'Half a line.',
    '› next',
    'next is done',
  ]);
});

test('an answer that streams on across a broken link loses no word and repeats none, and a request is printed once', async () => {
  const [during, after] = [gate(), gate()];
  const lab = await openLab({
    talk: sayInParts(...paragraphs(0, 2), during.opened, ...paragraphs(2, 4), after.opened, ...paragraphs(4, 6)),
    ask: [askToRun('touch asked'), 'it ran'],
  });
  const { chat, cutDuring } = await openRelayed(lab, 'talk');
  await chat.until('Paragraph 1');
  await cutDuring(async () => during.open());
  await chat.until('Working');
  after.open();
  await chat.until(/Paragraph 5[^]*ready/);
  expect(printed(chat, /Paragraph \d ends\./g)).toEqual(paragraphs(0, 6).map((text) => text.trim()));

  chat.submit('ask');
  await chat.until('Run this command?');
  await cutDuring(async () => expect(chat.screen()).not.toContain('Run this command?'));
  await chat.until('Run this command?');
  chat.write('y');
  await chat.until(/it ran[^]*ready/);
  expect(printed(chat, /wants to run|nterrupted/g)).toEqual(['wants to run']);
});

test('a command that outlives its turn is not called interrupted after a broken link', async () => {
  const lab = await openLab({ listen: [runCommand('sleep 600', { yield_time_ms: 250 }), 'it serves'] });
  const { chat, cutDuring } = await openRelayed(lab, 'listen');
  await chat.until(/1 background command[^]*ready/);
  await cutDuring(async () => {});
  chat.submit('more');
  await chat.until(/echo: more[^]*1 background command[^]*ready/);
  expect(chat.history()).not.toMatch(/nterrupted/);
});

test('what streams after a broken link shows at once, and stays when the answer is cut short', async () => {
  const after = gate();
  const lab = await openLab({ talk: sayInParts('Before.\n\n', after.opened, 'Afterwards.\n\n', never) });
  const { chat, cutDuring } = await openRelayed(lab, 'talk');
  await chat.until('Before.');
  await cutDuring(async () => {});
  after.open();
  await chat.until('…Afterwards.');
  chat.write(KEY.escape);
  await chat.until(/Interrupted[^]*ready/);
  expect(chat.history()).toContain('• Before.\n\n  …Afterwards.\n\n■ Interrupted');
});

test('a subagent’s request is asked again after a broken link', async () => {
  const turns = {
    parent: [...spawnV1('child'), 'parent done'],
    child: [applyPatch('*** Add File: a.txt\n+one'), 'patched'],
  };
  const lab = await openLab(turns, { ...SUBAGENT_CONFIG, sandbox_mode: 'read-only' });
  const { chat, cutDuring } = await openRelayed(lab, 'parent');
  await chat.until('Apply these changes?');
  await cutDuring(async () => {});
  await chat.until('Apply these changes? (asked by a subagent)');
  chat.write('y');
  await chat.until(/parent done[^]*ready/);
  expect(readFileSync(join(lab.project, 'a.txt'), 'utf8')).toBe('one\n');
});

test('a command that outlived its turn and died with the server gets its row', async () => {
  const lab = await openLab({ listen: [runCommand('exec sleep 5', { yield_time_ms: 250 }), 'it serves'] });
  const chat = lab.open(['listen']);
  await chat.until(/1 background command[^]*ready/);
  process.kill(await lab.serverPid(), 'SIGKILL');
  await chat.until(/interrupted[^]*ready/);
  expect(chat.history()).toContain('■ Run exec sleep 5 · interrupted #1');
});

test('a --remote link that goes dead without a word is opened anew', async () => {
  const lab = await openLab();
  const { chat, relay } = await openRelayed(lab);
  await chat.until('ready');
  relay.starve();
  chat.submit('hello');
  await chat.until(/─\n› hello\n.*ready/);
  chat.write(KEY.enter);
  await chat.until('echo: hello');
  expect(chat.output).not.toContain('--force');
});

test('a suspended window that the engine drops catches up with what was done', async () => {
  const go = gate();
  const words = Array.from({ length: 40_000 }, (_, n) => (n % 100 === 99 ? `end${n}.\n\n` : 'word '));
  const lab = await openLab({ talk: sayInParts('Begun.\n\n', go.opened, ...words) });
  const chat = lab.open(['talk']);
  await chat.until('Begun.');
  chat.child.kill('SIGSTOP');
  go.open();
  await cameToRest(lab).finally(() => chat.child.kill('SIGCONT'));
  await chat.until(/end39999[^]*ready/);
  expect(printed(chat, /end\d+\.|nterrupted/g)).toEqual(
    words.filter((word) => word !== 'word ').map((word) => word.trim()),
  );
});

test('a frame that is not JSON is skipped with a warning', async () => {
  const lab = await openLab();
  const { chat, relay } = await openRelayed(lab);
  await chat.until('ready');
  for (const frame of ['<html>', 'null', '[1]', '{"method":"turn/started"}']) relay.say(frame);
  await chat.until('cannot be read');
  chat.submit('hello');
  await chat.until(/echo: hello[^]*ready/);
  expect(chat.history()).not.toContain('Reconnecting');
});

test('"Restore it" restores a thread on a --remote server', async () => {
  const [here, there] = [await openLab(), await openLab()];
  const id = await there.newThread('hello');
  await there.run(['archive', id]);
  await there.conversation();
  const chat = here.open(['resume', id, '--remote', (await startRelay(there)).address]);
  await chat.until('1. Restore it');
  chat.write(KEY.enter);
  await chat.until(/echo: hello[^]*ready/);
  expect((await there.json(['threads'])).threads).toMatchObject([{ id, archived: false }]);
});

test('the agents page follows a server that was killed and started again, and sees its requests', async () => {
  const lab = await openLab({ hang: () => never, ask: [askToRun('touch asked'), 'it ran'] });
  const chat = lab.open(['hang']);
  await chat.until('Working');
  const agents = lab.open(['agents']);
  await agents.until('Working 1');
  process.kill(await lab.serverPid(), 'SIGKILL');
  await chat.until(/Codex crashed[^]*ready/);
  chat.submit('ask');
  await agents.until('y approve');
  expect(agents.screen()).not.toMatch(/offline|Held [1-9]/);
  agents.write('y');
  await chat.until('it ran');
});

test('a command says why it failed while the chat is offline', async () => {
  const lab = await openLab();
  const chat = lab.open(['hello']);
  await chat.until(/echo: hello[^]*ready/);
  await lab.run(['server', 'stop']);
  await chat.until('was shut down');
  chat.submit('/copy 7');
  await chat.until('The answer has no part 7');
  expect(chat.screen()).toContain('offline');
});
