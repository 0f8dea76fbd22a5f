import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../../src/base/processes.ts';
import { applyPatch, askToRun, gate, never, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { ECHO_MCP } from '../../support/mcp-servers.ts';
import { needTex } from '../../support/needs.ts';
import { KEY } from '../../support/pty-terminal.ts';

const IMAGE = '\x1b]1337;File=';
const MARKER = /[\u{100000}-\u{10ffff}]/u;

describe.for([
  { mode: 'images', env: {} },
  { mode: 'text', env: { CODEXY_RICH_MEDIA: '0', CODEXY_IMAGES: 'iterm2' } },
])('a whole turn with $mode', ({ mode, env }) => {
  test('shows math, a command, an approval, a patch and an interrupt', async (context) => {
    if (mode === 'images') needTex(context);
    const lab = await openLab({
      work: [
        async (reply) => {
          await reply.think('Thinking it over');
          await reply.say('The area is $\\pi r^2$ here.\n\n$$\\frac{a+b}{c}$$\n\nOn to the tools.');
          runCommand('echo from-the-shell; exit 3')(reply);
        },
        askToRun('touch approved.txt'),
        applyPatch('*** Add File: notes.txt\n+first line'),
        runCommand('echo $$ > ../sleeper; exec sleep 600', {
          sandbox_permissions: 'require_escalated',
          justification: 'To wait.',
        }),
      ],
    });
    const chat = lab.open([], { kind: 'iterm', env, rows: 50 });
    await chat.until('ready');
    chat.submit('work');

    await chat.until('Run this command?');
    expect(chat.screen()).toContain('$ touch approved.txt');
    expect(chat.screen()).toContain('needs you');
    expect(existsSync(join(lab.project, 'approved.txt'))).toBe(false);
    chat.write('y');
    await chat.until('Run this command? To wait.');
    chat.write('y');
    const sleeper = join(lab.root, 'sleeper');
    await expect.poll(() => existsSync(sleeper) && readFileSync(sleeper, 'utf8')).toMatch(/\d+\n/);
    await chat.until('Running echo');
    chat.write(KEY.escape);
    await chat.until(/Interrupted[^]*ready/);
    await expect.poll(() => isAlive(Number(readFileSync(sleeper, 'utf8')))).toBe(false);
    await chat.untilGone('Running echo');
    if (mode === 'images') await chat.until(/The area is {4,}here\./);

    const history = chat.history();
    expect(history).not.toContain('Thinking it over');
    expect(history).toContain('─ 1 command failed: echo from-the-shell; exit 3 #1\n');
    expect(history).toMatch(/✗ Ran echo from-the-shell; exit 3 · exit 3 #1\n {2}└ from-the-shell/);
    expect(history).toMatch(/• Added notes\.txt \(\+1 -0\) #\d\n.*\+ first line/);
    expect(history).toMatch(/gpt-5\.5.* · ~\/project · \d+% context left · ready/);
    expect(existsSync(join(lab.project, 'approved.txt'))).toBe(true);
    expect(readFileSync(join(lab.project, 'notes.txt'), 'utf8')).toBe('first line\n');
    expect(chat.output).not.toMatch(MARKER);
    expect(chat.output.includes(IMAGE)).toBe(mode === 'images');
    if (mode === 'text') expect(history).toMatch(/The area is π ?r² here\./);
  });
});

test('a patch is shown whole before it is approved, and a refusal leaves the files alone', async () => {
  const lines = Array.from({ length: 150 }, (_, n) => `+line ${n}`).join('\n');
  const lab = await openLab(
    { edit: [applyPatch(`*** Add File: big.txt\n${lines}`), 'left as it was'] },
    { sandbox_mode: 'read-only' },
  );
  const chat = lab.open(['edit']);
  await chat.until('Apply these changes?');
  expect(chat.history().match(/\+ line \d+/g)).toHaveLength(150);
  chat.write('n');
  await chat.until('left as it was');
  expect(chat.screen()).toContain('✗ Add big.txt (+150 -0) · you declined');
  expect(existsSync(join(lab.project, 'big.txt'))).toBe(false);
});

test('Esc on an approval refuses it and stops the turn', async () => {
  const lab = await openLab({ go: [askToRun('touch no.txt')] });
  const chat = lab.open(['go']);
  await chat.until('Run this command?');
  chat.write(KEY.escape);
  await chat.until(/Interrupted[^]*ready/);
  expect(chat.screen()).not.toContain('Running');
  expect(existsSync(join(lab.project, 'no.txt'))).toBe(false);
});

test('a command to approve cannot hide a part of itself in an escape', async () => {
  const lab = await openLab({ go: [askToRun('echo \x1b]0;; touch hidden \x07 hello')] });
  const chat = lab.open(['go']);
  await chat.until('Run this command?');
  expect(chat.screen()).toContain('$ echo ␛]0;; touch hidden ␇ hello');
});

test('keys typed while a prompt arrives go to the draft', async () => {
  const asked = gate();
  const lab = await openLab({ go: [(reply) => asked.opened.then(() => askToRun('touch no.txt')(reply))] });
  const chat = lab.open(['go']);
  await chat.until('working');
  const typing = setInterval(() => chat.write('y'), 30);
  await chat.until('yyy');
  asked.open();
  await chat.until('needs you').finally(() => clearInterval(typing));
  chat.write('yy');
  await chat.until('Run this command?');
  expect(existsSync(join(lab.project, 'no.txt'))).toBe(false);
});

test('a word that begins as a prompt appears does not answer it', async () => {
  const lab = await openLab({ work: [askToRun('touch made', { prefix_rule: ['touch'] }), 'finished'] });
  const chat = lab.open(['work']);
  await chat.until('Run this command?');
  chat.write('please stop');
  await chat.until('› please stop');
  await chat.until('Run this command?');
  expect(existsSync(join(lab.project, 'made'))).toBe(false);
});

test('quitting right after Esc still ends the command', async () => {
  const lab = await openLab(
    { work: [runCommand('echo $$ > sleeper; exec sleep 600')] },
    { sandbox_mode: 'danger-full-access' },
  );
  const chat = lab.open(['work']);
  const sleeper = join(lab.project, 'sleeper');
  await expect.poll(() => existsSync(sleeper) && readFileSync(sleeper, 'utf8')).toMatch(/\d+\n/);
  await chat.until('Running echo');
  chat.write('\x1b[27u', KEY.ctrl('d'));
  await chat.exited;
  await expect.poll(() => isAlive(Number(readFileSync(sleeper, 'utf8')))).toBe(false);
});

test('plans, web searches, MCP calls, retries and failures each get a line', async () => {
  let attempts = 0;
  const lab = await openLab(
    {
      tools: [
        (reply) => {
          reply.item({
            type: 'web_search_call',
            id: 'ws_1',
            status: 'completed',
            action: { type: 'search', query: 'ink docs' },
          });
          reply.call('update_plan', {
            plan: [
              { step: 'Read', status: 'completed' },
              { step: 'Write', status: 'in_progress' },
            ],
          });
        },
        (reply) => reply.call('echo', { text: 'ping' }, 'mcp__echo'),
        (reply) => (attempts++ === 0 ? reply.drop() : reply.say('all done')),
      ],
      refused: (reply) => reply.fail(400, 'That model is retired.'),
    },
    { mcp_servers: { echo: ECHO_MCP } },
  );
  const chat = lab.open(['tools'], { rows: 50 });
  await chat.until('Allow this tool call?');
  chat.write('y');
  await chat.until(/all done[^]*ready/);
  chat.submit('refused');
  await chat.until('■ That model is retired.');
  expect(chat.history()).toContain('• Searched the web for ink docs');
  expect(chat.history()).toContain('• Plan · 1 of 2 done\n  └ ✓ Read\n    ▸ Write');
  expect(chat.history()).toContain('• Called echo.echo {"text":"ping"} #2\n  └ echoed ping');
  expect(chat.history()).toContain('↻ Reconnecting... 1/5');
});

test('a message sent during a turn steers it, and one that the turn never read returns to the composer', async () => {
  const lab = await openLab({
    hang: () => never,
    sleep: [runCommand('sleep 600', { yield_time_ms: 30_000 })],
  });
  const chat = lab.open(['hang']);
  await chat.until('working');
  await expect.poll(() => lab.requests).toHaveLength(1);
  chat.submit('change of plan');
  await chat.until(/echo: change of plan[^]*ready/);

  chat.submit('sleep');
  await chat.until('Running sleep 600');
  chat.submit('too late');
  await chat.until('↳ too late');
  chat.write(KEY.escape);
  await chat.until(/Interrupted[^]*─\n› too late/);
  expect(lab.requests.map(({ prompt }) => prompt)).not.toContain('too late');
});

test('an answer cut by an interrupt stays, and the next turn is shown after it', async () => {
  const lab = await openLab({ talk: sayInParts('Half of a thought', never) });
  const chat = lab.open(['talk']);
  await chat.until('Half of a thought');
  chat.write(KEY.escape);
  await chat.until(/Interrupted[^]*ready/);
  chat.submit('next');
  await chat.until('echo: next');
  expect(chat.history()).toContain('• Half of a thought\n\n■ Interrupted\n\n› next\n\n• echo: next');
});
