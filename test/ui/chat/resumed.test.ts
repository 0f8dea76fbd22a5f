import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CODE_MODE_CONFIG } from '../../support/code-mode.ts';
import { askToRun, openLab, runCommand } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

const TALL = { cols: 90, rows: 40 };
const patchOf = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
const planOf = (done) => ({
  plan: ['Look', 'Mend'].map((step, at) => ({
    step,
    status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
  })),
});
const shell = (cmd) => ['exec_command', { cmd, login: false }];

/** Each gives a tool's name and its argument. */
const CALLS = {
  read: () => shell('cat a.txt'),
  list: () => shell('ls'),
  missing: () => shell('cat nowhere.txt'),
  noMatch: () => shell('grep -r needle a.txt'),
  write: (n) => shell(`echo ${n} | tee out.txt`),
  fail: (n) => shell(`seq 30; echo "error: case ${n} broke"; seq 30; exit 2`),
  add: (n) => ['apply_patch', patchOf(`*** Add File: f${n}.js\n${'+let x = 1;\n'.repeat(9).trimEnd()}`)],
  badPatch: () => ['apply_patch', patchOf('*** Update File: a.txt\n@@\n-absent\n+b')],
  plan: (n) => ['update_plan', planOf(n % 3)],
};

const MODELS = {
  direct: {
    config: { sandbox_mode: 'danger-full-access' },
    play(reply, calls) {
      const [name, argument] = calls.at(-1);
      if (typeof argument === 'string') reply.callCustom(name, argument);
      else reply.call(name, argument);
    },
  },
  'code-mode': {
    config: CODE_MODE_CONFIG,
    play(reply, calls, throws) {
      const lines = calls.map(([name, argument]) => `text(await tools.${name}(${JSON.stringify(argument)}));`);
      reply.callCustom('exec', [...lines, throws ? 'undefinedName();' : ''].join('\n'));
    },
  },
};

const step = fc.record({
  names: fc.array(fc.constantFrom(...Object.keys(CALLS)), { minLength: 1, maxLength: 2 }),
  thinks: fc.boolean(),
  says: fc.boolean(),
  throws: fc.constantFrom(false, false, false, true),
});

/** From the first prompt to the composer. */
const transcriptOf = (chat) => /^› turn 0$[^]*?(?=\n(?:─{20}|› last))/m.exec(chat.history())?.[0];

test.for(Object.keys(MODELS))('with a %s model, a resumed thread reads as it did live, in both forms', async (name) => {
  const { config, play } = MODELS[name];
  let made = 0;
  const turns = fc
    .sample(fc.array(step, { minLength: 4, maxLength: 8 }), { seed: 13, numRuns: 5 })
    .map((steps, turn) => [
      `turn ${turn}`,
      [
        ...steps.map(({ names, thinks, says, throws }) => async (reply) => {
          if (thinks) await reply.think(`**Thought ${++made}**\n\nIts body.`);
          if (says) await reply.say(`Remark ${++made}.`);
          play(
            reply,
            names.map((call) => CALLS[call](++made)),
            throws,
          );
        }),
        `Answer ${turn}.`,
      ],
    ]);
  const lab = await openLab(Object.fromEntries(turns), config);
  writeFileSync(join(lab.project, 'a.txt'), 'hay\n');
  const bothForms = async (chat) => {
    await chat.until(/echo: last[^]*ready/);
    const compact = transcriptOf(chat);
    chat.write(KEY.ctrl('x'));
    await chat.until(() => /Its body[^]*echo: last[^]*The full transcript/.test(chat.history()));
    const full = /^› turn 2$[^]*?^› last/m.exec(chat.history().split('Printed anew').at(-1))[0];
    await chat.close();
    return { compact, full };
  };
  const chat = lab.open([], TALL);
  for (const [turn, [prompt]] of [...turns, ['last']].entries()) {
    await chat.until(turn > 0 ? new RegExp(`Answer ${turn - 1}\\.[^]*ready`) : 'ready');
    chat.submit(prompt);
  }
  const live = await bothForms(chat);
  for (const sign of ['• Explored', '• Plan', 'error: case', 'Failed to find expected lines', '(no match)'])
    expect(live.compact).toContain(sign);
  expect(live.compact.includes('undefinedName is not defined')).toBe(name === 'code-mode');
  expect(live.compact).not.toMatch(/Wall time|Chunk ID|Thought/);
  expect(await bothForms(lab.open(['resume', '--last'], TALL))).toEqual(live);
});

test('the choice at an approval, typed input, a wait and a hook’s words come back too', async () => {
  const typeInto =
    'const { session_id } = await tools.exec_command({ cmd: "read name", tty: true, yield_time_ms: 250 });';
  const lab = await openLab(
    {
      'turn 0': [
        (reply) => reply.callCustom('exec', `${typeInto} await tools.write_stdin({ session_id, chars: "Ada\\n" });`),
        (reply) => reply.call('sleep', { duration_ms: 10 }, 'clock'),
        (reply) =>
          reply.callCustom(
            'exec',
            'await tools.exec_command({ cmd: "touch x", sandbox_permissions: "require_escalated", justification: "Why not" });',
          ),
        'The end.',
      ],
    },
    { model: CODE_MODE_CONFIG.model },
  );
  await lab.addHook('Stop', 'echo "the linter is missing" >&2; exit 1');
  const chat = lab.open(['turn 0'], TALL);
  await chat.until('Run this command?');
  chat.write('y');
  await chat.until(/The end[^]*ready/);
  await chat.close();
  const resumed = lab.open(['resume', '--last'], TALL);
  await resumed.until(/The end[^]*ready/);
  for (const shown of [chat, resumed])
    expect(shown.history()).toMatch(
      /Ran read name #1\n {2}└ typed Ada↵\n• Waited #2\n[^]*Ran touch x · you approved #3[^]*! The Stop hook failed/,
    );
});

test('a direct model’s input to a command stands under it, with no call of its own', async () => {
  const lab = await openLab({
    'turn 0': [
      runCommand('read name', { tty: true, yield_time_ms: 250 }),
      (reply, { toolOutputs }) =>
        reply.call('write_stdin', { session_id: Number(/session ID (\d+)/.exec(toolOutputs[0])[1]), chars: 'Ada\n' }),
      'The end.',
    ],
  });
  await lab.newThread('turn 0');
  const chat = lab.open(['resume', '--last'], TALL);
  await chat.until(/The end[^]*ready/);
  expect(transcriptOf(chat)).toContain('› turn 0\n\n• Ran read name #1\n  └ typed Ada↵\n\n• The end.');
});

test('a window that joins a running turn has its plan and what was approved', async () => {
  const lab = await openLab({
    'turn 0': [(reply) => reply.call('update_plan', planOf(1)), askToRun('touch x'), askToRun('touch y')],
  });
  const first = lab.open(['turn 0'], TALL);
  await first.until('Run this command?');
  first.write('y');
  await first.until('$ touch y');
  await first.close();
  const second = lab.open(['resume', '--last'], TALL);
  await second.until(/you approved #1[^]*\$ touch y[^]*Run this command\?/);
  second.write(KEY.escape);
  await second.until(/Interrupted[^]*ready/);
  expect(second.history()).toContain('• Plan · 1 of 2 done');
});

test('a command that runs on across a resume gets its end', async () => {
  const command = 'while [ ! -e go ]; do sleep 0.1; done; echo it broke; exit 3';
  const lab = await openLab({ 'turn 0': [runCommand(command, { yield_time_ms: 250 }), 'It runs.'] });
  const first = lab.open(['turn 0'], TALL);
  await first.until(/It runs[^]*ready/);
  await first.close();
  const second = lab.open(['resume', '--last'], TALL);
  await second.until(/its end is not recorded #1[^]*1 background command[^]*ready/);
  writeFileSync(join(lab.project, 'go'), '');
  await second.until('└ it broke');
  expect(second.history()).toMatch(/· exit 3( · [\d.]+ s)? #1/);
});
