import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { isAlive } from '../../../src/base/processes.ts';
import { limitField } from '../../../src/ui/chat/commands/status.ts';
import { CHAT } from '../../../src/ui/chat/commands/table.ts';
import { applyPatch, gate, never, openLab, runCommand } from '../../support/lab.ts';
import { ECHO_MCP } from '../../support/mcp-servers.ts';
import { KEY } from '../../support/pty-terminal.ts';

const SHIFT_TAB = '\x1b[Z';

async function openChat(lab, options = {}) {
  const chat = lab.open([], { cols: 80, rows: 24, ...options });
  await chat.until('ready');
  const run = (text, wanted) => {
    chat.submit(text);
    return chat.until(wanted);
  };
  return {
    chat,
    run,
    press(key, wanted) {
      chat.write(key);
      return chat.until(wanted);
    },
    /** Gives the model's request for a message. */
    async ask(text) {
      await run(text, new RegExp(`echo: ${text}[^]*ready`));
      return lab.requests.at(-1).body;
    },
    async fail(text, why) {
      await run(text, why);
      await chat.until(`› ${text}`);
      chat.write(KEY.ctrl('c'));
      await chat.until('Ask Codex');
    },
  };
}

const latest = (body, tag) =>
  body.input.flatMap(({ content }) => content ?? []).findLast(({ text }) => text?.startsWith(`<${tag}`)).text;
const clipboard = (chat) =>
  Buffer.from([...chat.output.matchAll(/\x1b\]52;c;([^\x07]*)/g)].at(-1)[1], 'base64').toString();

test('settings reach the model, from an empty thread and from a running turn', async () => {
  const held = gate();
  const lab = await openLab({
    design: '<proposed_plan>\nFirst this, then that.\n</proposed_plan>',
    hold: [async (reply) => held.opened.then(() => runCommand('true')(reply)), 'let go'],
  });
  const { chat, run, press, ask, fail } = await openChat(lab);
  await run('/status', /Permissions +Default[^]*none recorded yet/);
  expect(chat.screen()).not.toMatch(/Context|Limit/);
  await fail('/model gpt-5.5 huge', 'has no effort huge');
  await run('/model', 'gpt-5.5 (current)');
  await press(KEY.enter, 'Choose the effort');
  await press('1', 'gpt-5.5 low ·');
  await press(KEY.alt('.').repeat(3), 'gpt-5.5 xhigh ·');
  await press(KEY.alt(','), 'gpt-5.5 high ·');
  await run('/permissions', 'Default (current)');
  await press('4', 'Give Codex full access?');
  await press(KEY.enter, 'Ask Codex');
  const first = await ask('one');
  expect(first.reasoning.effort).toBe('high');
  expect(latest(first, 'permissions')).toContain('`workspace-write`');

  await press(SHIFT_TAB, 'Plan mode · gpt-5.5 high');
  await run('/permissions read-only', 'Permissions are Read only.');
  await run('design', 'Implement this plan?');
  expect(latest(lab.requests.at(-1).body, 'collaboration_mode')).toContain('# Plan Mode');
  expect(latest(lab.requests.at(-1).body, 'permissions')).toContain('`read-only`');
  await press(KEY.enter, /echo: Implement the plan[^]*ready/);
  expect(latest(lab.requests.at(-1).body, 'collaboration_mode')).not.toContain('# Plan Mode');
  expect(chat.screen()).not.toContain('Plan mode ·');

  await run('hold', 'working');
  await fail('/compact', 'A turn is running');
  await run('/model gpt-6-sol low', 'gpt-6-sol low, from the next turn on');
  await run('/permissions full-access', 'Give Codex full access?');
  await press('2', 'Full access, from the next turn on');
  held.open();
  await chat.until(/let go[^]*ready/);
  expect(lab.requests.at(-1).body.model).toBe('gpt-5.5');
  expect(latest(lab.requests.at(-1).body, 'permissions')).toContain('`read-only`');
  const last = await ask('two');
  expect([last.model, last.reasoning.effort]).toEqual(['gpt-6-sol', 'low']);
  expect(latest(last, 'permissions')).toContain('`danger-full-access`');
  await run('/status', /Full access[^]*Tokens +[\d,]+ in all[^]*Context +\d+% left[^]*Account/);
});

test('reviews, compaction, goals, skills, servers and background commands', async () => {
  const lab = await openLab(
    { stall: () => never, serve: [runCommand('echo $$ > pid; exec sleep 600', { yield_time_ms: 250 }), 'serving'] },
    { mcp_servers: { echo: ECHO_MCP }, sandbox_mode: 'danger-full-access' },
  );
  const skill = join(lab.project, '.agents/skills/aaa-tidy');
  mkdirSync(skill, { recursive: true });
  writeFileSync(join(skill, 'SKILL.md'), '---\nname: aaa-tidy\ndescription: Tidies up\n---\nSweep the floor.\n');
  const { chat, run, press, fail } = await openChat(lab);
  await run('/help', '/exit');
  for (const { slash: name, help } of Object.values(CHAT).filter(({ slash }) => slash))
    expect(chat.history().replace(/\s+/g, ' ')).toContain(`/${name} ${help}`);
  await run('/mcp', /echo +connected · \d+ tools: .*echo/);
  await run('/skills', /› 1\. aaa-tidy +Tidies up/);
  await press(KEY.enter, '› $aaa-tidy');
  await run('now', /echo:[^]*ready/);
  expect(JSON.stringify(lab.requests.at(-1).body)).toContain('Sweep the floor.');
  await run('/init', /echo: Write an AGENTS.md[^]*· ready/);

  await run('/review', 'What should Codex review?');
  await press('2', /Review finished[^]*ready/);
  expect(lab.requests.at(-1).prompt).toContain('untracked');
  await run('/compact', /Compacted the context[^]*ready/);
  await run('/review stall', 'working');
  await expect.poll(() => lab.requests.at(-1).prompt).toBe('stall');
  await run('after the review', /Queued.*\n {2}↳ after the review/);
  await press(KEY.escape, /Interrupted[^]*Enter starts the next[^]*ready/);
  await press(KEY.enter, /echo: after the review[^]*ready/);

  await run('serve', /serving[^]*ready/);
  await run('/ps', /Background commands.*\n +\d+ .*sleep 600/);
  await run('/stop', 'Stopped 1 background command');
  await expect.poll(() => isAlive(Number(readFileSync(join(lab.project, 'pid'), 'utf8')))).toBe(false);

  await fail('/goal pause', 'has no goal');
  await run('stall', 'working');
  await run('/goal Paint the fence', /Objective +Paint the fence\n +State +active/);
  await run('/goal pause', /State +paused/);
  await press(KEY.escape, 'ready');
  chat.submit('/goal resume');
  await expect.poll(() => JSON.stringify(lab.requests.at(-1).body)).toContain('Paint the fence');
  // The goal's last turn can scroll an answer away.
  await run('/goal clear', () => chat.history().includes('Cleared the goal'));
  await run('/goal', () => /Cleared the goal[^]*has no goal/.test(chat.history()));
  await run('/resume', /Resume a thread +1 thread in/);
});

test('a turn is readable and harmless, and copies keep their bytes', async () => {
  const command = `curl ${'--header x '.repeat(18)}`;
  const heredoc = "cat <<'EOF'\n\ttabbed  \n  $x$\nEOF";
  const answer = `So $\\frac{a}{b}$.\n\n\`\`\`sh\n${command}\n\`\`\`\n\n1. Then:\n   \`\`\`\n${heredoc.replace(/^/gm, '   ')}\n   \`\`\`\n\nThe end.`;
  const noisy = String.raw`printf '10%%\r99%%\rfull\nab\bc \033[31mred\n\033[0m\033[2J\033[10A\033]0;evil\007calm\n'; seq 40; exit 3`;
  const lab = await openLab({
    work: [runCommand('sh ../noisy.sh'), applyPatch('*** Add File: notes.txt\n+first'), answer],
  });
  writeFileSync(join(lab.root, 'noisy.sh'), noisy);
  lab.configure('transcript = "full"');
  const { chat, run, press, fail } = await openChat(lab, { env: { SSH_TTY: '/dev/pts/9' } });
  await fail('/diff', 'not in a git repository');
  await run('work', /1 file changed: notes.txt \(\+1 -0\)\n─ 1 command failed: sh ..\/noisy.sh #1[^]*ready/);
  expect(chat.history()).toMatch(/└ full\n +ac red\n +calm\n +1\n +… 33 more lines · \/trajectory 1 opens it/);
  expect(chat.output).toContain('\x1b[31mred\x1b[39m');

  await run('/copy', /Copy what\?[^]*Formula/);
  await press('1', 'Sent the answer');
  expect(clipboard(chat)).toBe(answer);
  for (const [index, text] of [command, heredoc, '\\frac{a}{b}'].entries()) {
    await run(`/copy ${index + 2}`, `, ${text.length} characters`);
    expect(clipboard(chat)).toBe(text);
  }

  const file = join(lab.project, '日本 notes.md');
  writeFileSync(file, 'mine');
  await fail('/export gone/a.md', 'folder does not exist');
  await run('/export 日本 notes.md', 'Replace it?');
  await press(KEY.enter, 'as it was');
  expect(readFileSync(file, 'utf8')).toBe('mine');
  await run('/export 日本 notes.md', 'Replace it?');
  await press('2', 'Exported 1 turn');
  expect(readFileSync(file, 'utf8')).toContain(`## Codex\n\n${answer}\n`);

  const threadId = /^# Thread (.*)/.exec(readFileSync(file, 'utf8'))[1];
  const { client } = await (await lab.conversation(threadId)).link();
  await client.call('thread/name/set', { threadId, name: 'tame\x1b[2J\x1b[10A\x1b]0;evil\x07 name' });
  await run('/status', /Name +tame name/);
  for (const sequence of ['\x1b[2J', '\x1b]0;evil']) expect(chat.output).not.toContain(sequence);

  const git = (...args) =>
    execa('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.org', ...args], {
      cwd: lab.project,
      env: lab.env,
      extendEnv: false,
    });
  const write = (name, text) => writeFileSync(join(lab.project, name), text);
  write('.gitattributes', '* filter=own diff=own\n');
  write('old é.txt', 'moved\n');
  write('gone.txt', 'bye\n');
  await git('init');
  await git('add', '.');
  await git('commit', '-m', 'Start');
  await run('/diff uncommitted', 'Nothing has changed');
  await git('mv', 'old é.txt', 'new é.txt');
  await git('rm', 'gone.txt');
  for (const key of ['filter.own.clean', 'filter.own.process', 'diff.own.textconv', 'diff.external', 'core.fsmonitor'])
    await git('config', key, `touch ${lab.root}/ran; cat`);
  await git('config', 'filter.own.required', 'true');
  write('notes.txt', 'second\n');
  write('新 file.txt', 'fresh\n');
  write('blob.bin', '\0');
  await run('/diff uncommitted', '5 files with uncommitted changes');
  for (const part of [
    /Deleted gone.txt \(\+0 -1\)\n +1 - bye/,
    /Edited old é.txt → new é.txt/,
    /Edited notes.txt \(\+1 -1\)\n +1 - first\n +1 \+ second/,
    /Added 新 file.txt \(\+1 -0\) · untracked\n +1 \+ fresh/,
    /Added blob.bin .* untracked, binary/,
  ])
    expect(chat.history()).toMatch(part);
  expect(chat.output).toContain('\x1b[92m+\x1b[39m second');
  expect(existsSync(join(lab.root, 'ran'))).toBe(false);
});

test('a running turn switches where the engine allows, and a resumed thread keeps its mode and exports whole', async () => {
  const held = gate();
  const lab = await openLab(
    { hold: [async (reply) => held.opened.then(() => runCommand('true')(reply)), 'let go'] },
    {
      features: {
        plugins: false,
        remote_plugin: false,
        apps: false,
        daemon_updates: false,
        step_model_switching: true,
      },
    },
  );
  lab.configure('checkpoints = false');
  const conversation = await lab.conversation();
  const thread = () => conversation.state.get().thread;
  const idle = () =>
    expect.poll(() => thread().turns.every(({ state }) => state === 'completed'), { interval: 5 }).toBe(true);
  await conversation.send('hold');
  await expect.poll(() => lab.requests.length).toBe(1);
  expect(await conversation.call('setModel', { effort: 'xhigh' })).toBe('now');
  held.open();
  await idle();
  expect(lab.requests.map(({ body }) => body.reasoning.effort)).toEqual(['medium', 'xhigh']);
  for (let turn = 0; turn < 50; turn++) await conversation.send(`turn ${turn}`).then(idle);
  await conversation.call('review', { type: 'custom', instructions: 'closely' });
  await expect.poll(() => lab.requests.at(-1).prompt).toBe('closely');
  await idle();
  await conversation.call('setPlanning', { planning: true });

  const chat = lab.open(['resume', thread().id]);
  await chat.until(/Review finished[^]*Plan mode.*ready/);
  chat.submit('/export all.md');
  await chat.until('Exported 52 turns');
  expect(readFileSync(join(lab.project, 'all.md'), 'utf8')).toMatch(/## User\n\nhold[^]*echo: turn 49/);
  expect(chat.screen()).not.toContain('let go');
});

test('a rate limit shows only the figures that it has', () => {
  expect(limitField({ usedPercent: 12, windowMinutes: 300, resetsAt: 90 * 60_000 }, 0)[1]).toBe(
    '88% left over 5h, resets in 1h 30m',
  );
  expect(limitField({ usedPercent: 104, windowMinutes: 10_080 }, 0)[1]).toBe('0% left over 7 days');
  expect(limitField({ usedPercent: 0 }, 0)[1]).toBe('100% left');
});
