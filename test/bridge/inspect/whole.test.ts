import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { transcriptOf } from '../../../src/bridge/inspect/transcript.ts';
import { readTail } from '../../../src/codex/rollouts/read.ts';
import { shownTurns } from '../../../src/codex/rollouts/shown-turns.ts';
import { connectServer } from '../../../src/codex/server.ts';
import { threadMarkdown } from '../../../src/markdown/thread-markdown.ts';
import { writeBigRollout } from '../../support/big-rollout.ts';
import { CODE_MODE_CONFIG } from '../../support/code-mode.ts';
import { applyPatch, CODEXY, openLab, runCommand } from '../../support/lab.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';

/** The pages of `read` and of `export`, joined, are what one reading of the whole thread gives. */
async function expectWhole(host, reference, limit) {
  let page = await host.call('read', { thread: reference, full: true, limit });
  const { id, name } = page.thread;
  const { thread } = await readTail(page.file?.path ?? reference, { bytes: 1e9 });
  const entries = page.entries;
  while (page.cursor !== null) {
    page = await host.call('read', { thread: reference, before: page.cursor, limit });
    entries.unshift(...page.entries);
  }
  const said = ({ kind, text }) => [kind, text];
  expect(entries.map(said), reference).toEqual(transcriptOf(thread).map(said));
  let [markdown, after] = ['', undefined];
  do {
    const part = await host.call('exportThread', { thread: reference, after }, { pageChars: limit * 2000 });
    markdown += part.markdown;
    after = part.cursor;
  } while (after);
  expect(markdown, reference).toBe(threadMarkdown({ id, name, turns: shownTurns(thread) }));
  return entries;
}

const snippets = async (host, query, more) =>
  (await host.call('search', { query, ...more })).matches.map(({ kind, snippet }) => `${kind}: ${snippet}`);

test('a fork is read and exported through both its files, and tools are searched when asked', async () => {
  const long = `${'A long answer. '.repeat(1000)}END`;
  const steps = [runCommand('echo gr$((1))pe'), applyPatch('*** Add File: plum.txt\n+x'), (reply) => reply.say(long)];
  const lab = await openLab({ work: steps }, { sandbox_mode: 'danger-full-access' });
  const host = await lab.host();
  const threadId = await lab.newThread('work');
  const client = await connectServer(await lab.installation());
  lab.onClose(() => client.close());
  const fork = (await client.call('thread/fork', { threadId })).thread.id;
  await host.call('queue', { thread: fork, message: 'more', waitMs: 60_000 });
  const texts = (await expectWhole(host, fork, 2)).map(({ text }) => text);
  expect(texts).toEqual(expect.arrayContaining(['work', long, 'echo: more']));
  await expect(host.call('read', { thread: fork, before: '999' })).rejects.toMatchObject({ code: 'usage' });

  expect(await snippets(host, 'gr1pe')).toEqual([]);
  for (const query of ['gr1pe', 'echo gr', 'plum.txt']) {
    expect(await snippets(host, query, { kinds: ['Tool'] })).toEqual([expect.stringMatching(`^tool: .*${query}`)]);
  }
  expect(await snippets(host, 'more', { kinds: ['user'] })).toEqual(['user: more']);
});

test('in code mode, a command and its output each match once', async () => {
  const script = 'text((await tools.exec_command({ cmd: "echo gr$((1))pe" })).output);';
  const lab = await openLab({ work: [(reply) => reply.callCustom('exec', script)] }, CODE_MODE_CONFIG);
  const host = await lab.host();
  const thread = await lab.newThread('work');
  for (const query of ['gr1pe', 'echo gr']) {
    const found = await snippets(host, query, { kinds: ['tool'] });
    expect(found.filter((line) => line.startsWith('tool'))).toEqual([expect.stringContaining(query)]);
  }
  await expectWhole(host, thread, 3);
});

test('a long thread is paged without loss, and its export ends quietly with its reader', async () => {
  const lab = await openLab();
  const { path } = writeBigRollout(lab.home, { cwd: lab.project, bytes: 3e6 });
  await expectWhole(await lab.host(), path, 40);
  const pipe = ['-o', 'pipefail', '-c', '"$@" | head -c 2', '-', process.execPath, CODEXY, 'export', path];
  expect(await execa('bash', pipe, { env: lab.env, extendEnv: false })).toMatchObject({ stdout: '# ', stderr: '' });
});

test('rollouts of every version are whole', async (context) => {
  needCorpus(context);
  const host = await (await openLab()).host();
  const names = readdirSync(corpusPath('rollouts')).filter((name) => name.endsWith('.jsonl'));
  for (const name of names) await expectWhole(host, corpusPath('rollouts', name), 20);
});
