import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODE_MODE_CONFIG } from '../../support/code-mode.ts';
import { askToRun, gate, openLab } from '../../support/lab.ts';
import { ECHO_MCP } from '../../support/mcp-servers.ts';
import { KEY } from '../../support/pty-terminal.ts';

const SMALL = { cols: 80, rows: 24 };
const elicit = (request) => (reply) => reply.call('elicit', { request: JSON.stringify(request) }, 'mcp__echo');
const titles = (chat) => [...chat.output.matchAll(/\x1b\]0;(.*?)\x07/g)].map(([, title]) => title);
const outputs = (lab) => lab.requests.at(-1).toolOutputs.map((output) => output.replaceAll('\\"', '"'));

/** Waits until a step of a form takes answers, then presses keys. */
async function on(chat, step, ...keys) {
  await chat.until((screen) => screen.includes(step) && screen.includes('Ctrl+X decline'));
  chat.write(...keys);
}

test('a prefix and a tool that were allowed are not asked for again, and access is granted', async () => {
  const echo = (text) => (reply) => reply.call('echo', { text }, 'mcp__echo');
  const touch = (name) => askToRun(`touch ${name}`, { prefix_rule: ['touch'] });
  const access = (reply) => reply.call('request_permissions', { permissions: { file_system: { write: [lab.root] } } });
  const lab = await openLab(
    { go: [touch('one'), touch('two'), echo('a'), echo('b'), access, 'finished'] },
    { mcp_servers: { echo: ECHO_MCP }, features: { request_permissions_tool: true, plugins: false, apps: false } },
  );
  const chat = lab.open(['go'], SMALL);
  await chat.until('always for commands that start with touch');
  expect(titles(chat).at(-1)).toBe('[ ! ] Needs you · project · Codex Y');
  chat.write(KEY.ctrl('t'));
  await chat.until(() => chat.emulator.buffer.active.type === 'alternate');
  chat.write('q');
  await chat.until('Run this command?');
  chat.write('p');
  await chat.until('Allow this tool call?');
  expect(existsSync(join(lab.project, 'two'))).toBe(true);
  chat.write('a');
  await chat.until('Grant this access?');
  chat.write('y');
  await chat.until(/finished[^]*ready/);
  expect(chat.history()).toMatch(/for good, commands that start with touch[^]*echoed b[^]*You agreed/);
  expect(outputs(lab).at(-1)).toContain(lab.root);
  expect(titles(chat).at(-1)).toBe('project · Codex Y');
});

test('an MCP form is checked field by field, and a link is shown whole', async () => {
  const properties = {
    a: { type: 'string', title: 'Mail', format: 'email' },
    b: { type: 'integer', title: 'Age', minimum: 1, maximum: 120, default: 30 },
    c: { type: 'boolean', title: 'Subscribe', default: false },
    d: {
      type: 'string',
      title: 'Colour',
      oneOf: [
        { const: 'r', title: 'Red\x1b[2J' },
        { const: 'b', title: 'Blue' },
      ],
    },
    e: { type: 'array', title: 'Days', items: { type: 'string', enum: ['mon', 'tue', 'wed'] }, default: ['wed'] },
    f: { type: 'string', title: 'Remark' },
  };
  const form = { message: 'Sign up', requestedSchema: { type: 'object', properties, required: ['a', 'd'] } };
  const link = { mode: 'url', message: 'Pay', url: 'https://example.com/pay?id=1', elicitationId: 'e' };
  const lab = await openLab({ go: [elicit(form), elicit(link), 'finished'] }, { mcp_servers: { echo: ECHO_MCP } });
  const chat = lab.open(['go'], SMALL);
  await on(chat, '1/6 Mail', KEY.enter);
  await on(chat, 'This needs an answer', 'me', KEY.enter);
  // The keys that come with an answer do not answer the next step.
  await on(chat, 'This needs an email address', '@a.org', KEY.enter, KEY.enter, KEY.enter);
  await on(chat, '2/6 Age', '0', KEY.enter);
  await on(chat, 'This needs a whole number, 1 to 120', KEY.backspace, KEY.enter, '1');
  await on(chat, '› 2. No', KEY.enter);
  await on(chat, '1. Red', '2');
  await on(chat, '[x] wed', ' ', KEY.enter);
  await on(chat, '6/6 Remark', KEY.enter);
  await chat.until(/\n {2}https:\/\/example.com\/pay\?id=1\n[^]*Open the link above/);
  chat.write('y');
  await chat.until(/finished[^]*ready/);
  expect(outputs(lab)[0]).toContain('"content":{"a":"me@a.org","b":30,"c":false,"d":"b","e":["mon","wed"]}');
  expect(outputs(lab)[1]).toContain('"action":"accept"');
  expect(chat.history()).toMatch(/You answered\n {2}└ Mail\n {4}→ me@a.org\n[^]*→ Blue[^]*→ \(no answer\)/);
});

test("the model's questions take an option, a note, own words and a secret; another window may answer first", async () => {
  const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: `Keep it in ${label}.` }));
  const question = (id, more) => ({ id, header: id, question: `Which ${id}?`, options, ...more });
  const ask =
    (...questions) =>
    (reply) =>
      reply.call('request_user_input', { questions }, 'message_user');
  const lab = await openLab({
    plan: [
      ask(question('store'), question('cache'), question('key', { isSecret: true })),
      ask(question('host')),
      'finished',
    ],
  });
  const other = await lab.conversation();
  const { client, threadId } = await other.link();
  const settings = { model: 'gpt-5.5', reasoning_effort: null, developer_instructions: null };
  const input = [{ type: 'text', text: 'plan', text_elements: [] }];
  await client.call('turn/start', { threadId, input, collaborationMode: { mode: 'plan', settings } });

  const chat = lab.open(['agents'], SMALL);
  await chat.until(/Which store\?[^]*Enter opens the chat to answer/);
  expect(titles(chat).at(-1)).toBe('[ ! ] Needs you · Agents · Codex Y');
  chat.write('1');
  await chat.until('where you can read all of it');
  chat.write(KEY.enter);
  await on(chat, '1/3 Which store?', KEY.down, KEY.tab, 'for 2 users');
  await on(chat, 'Note: for 2 users', KEY.enter);
  await on(chat, '2/3 Which cache?', 'none at all', KEY.enter);
  await on(chat, '3/3 Which key?', '3hunter2');
  await on(chat, 'Answer: *******', KEY.enter);
  await chat.until('Which host?');
  await on(chat, '  Which host?\n› 1.', 'half a thou');
  await chat.until('half a thou');
  expect(JSON.parse(outputs(lab)[0]).answers).toEqual({
    store: { answers: ['SQLite', 'user_note: for 2 users'] },
    cache: { answers: ['none at all'] },
    key: { answers: ['hunter2'] },
  });
  await other.answer(other.state.get().thread.approvals[0].id, { host: ['Postgres'] });
  await chat.until(/answered in another window[^]*› half a thou\n.*ready/);
  expect(chat.history()).toMatch(/→ SQLite, note: for 2 users[^]*→ \(hidden\)/);
  expect(chat.output).not.toContain('hunter2');
});

test("a code-mode model's question is shown with its options", async () => {
  const questions = [{ title: 'Which store?', options: ['Postgres', 'SQLite'] }];
  const lab = await openLab({ go: (reply) => reply.call('request_user_input_async', { questions }) }, CODE_MODE_CONFIG);
  const chat = lab.open(['go'], SMALL);
  await chat.until(/done[^]*ready/);
  expect(chat.history().match(/Which store\?|Postgres|SQLite/g)).toEqual(['Which store?', 'Postgres', 'SQLite']);
});

test('only a window that is not focused notifies, in the way of its terminal, unless that is turned off', async () => {
  const asked = gate();
  const lab = await openLab({ go: [(reply) => asked.opened.then(() => askToRun('echo hi')(reply)), 'All\x07 done'] });
  const first = lab.open(['go'], { kind: 'kitty' });
  await first.until('working');
  const { client } = await (await lab.conversation()).link();
  // A turn shows as working before the engine has stored its prompt and lists its thread.
  const listed = async () => (await client.call('thread/list', {})).data;
  await expect.poll(listed).toHaveLength(1);
  const [{ id }] = await listed();
  const resume = async (options) => {
    const chat = lab.open(['resume', id], options);
    await chat.until('working');
    return chat;
  };
  const [iterm, plain, focused] = await Promise.all([resume({ kind: 'iterm' }), resume(), resume()]);
  mkdirSync(lab.env.CODEXY_HOME, { recursive: true });
  writeFileSync(join(lab.env.CODEXY_HOME, 'settings.toml'), 'notifications = false\n');
  const silent = await resume();
  const windows = [first, iterm, plain, focused, silent];
  for (const chat of windows) chat.write('\x1b[O', chat === focused ? '\x1b[I' : '', '#');
  await Promise.all(windows.map((chat) => chat.until('› #')));
  asked.open();
  await Promise.all(windows.map((chat) => chat.until('Run this command?')));
  const other = await lab.conversation(id);
  await expect.poll(() => other.state.get().thread.approvals).toHaveLength(1);
  await other.answer(other.state.get().thread.approvals[0].id, 'once');
  await Promise.all(windows.map((chat) => chat.until(/All done[^]*ready/)));

  const notices = ({ output }) =>
    output.replace(/\x1b\](?:0;|9;4;|1337;).*?(?:\x07|\x1b\\)/g, '').match(/\x1b\]99?;[^\x07\x1b]*\x07?|\x07/g);
  expect(windows.map(notices)).toEqual([
    ['\x1b]99;;Codex Y: Asks to run echo hi', '\x1b]99;;Codex Y: Finished. All done'],
    ['\x1b]9;Codex Y: Asks to run echo hi\x07', '\x1b]9;Codex Y: Finished. All done\x07'],
    ['\x07', '\x07'],
    null,
    null,
  ]);
});

test('an answer that is half typed when the window is closed is kept as a draft', async () => {
  const requestedSchema = { type: 'object', properties: { story: { type: 'string' } } };
  const lab = await openLab({ go: elicit({ message: 'Tell', requestedSchema }) }, { mcp_servers: { echo: ECHO_MCP } });
  const chat = lab.open(['go'], SMALL);
  await on(chat, 'story', 'once upon a');
  await chat.until('once upon a');
  await chat.close();
  const drafts = join(lab.env.CODEXY_HOME, 'drafts');
  expect(readdirSync(drafts).map((name) => JSON.parse(readFileSync(join(drafts, name), 'utf8')).text)).toEqual([
    'once upon a',
  ]);
});
