// The narrow moments that a kill at random seldom hits, each set up on purpose.
import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unarchiveThread } from '../../src/bridge/bin/archive.ts';
import { Records } from '../../src/bridge/bin/records.ts';
import { addToQueue } from '../../src/codex/queue.ts';
import { reduce } from '../../src/thread/reduce.ts';
import { openBinLab } from '../bridge/bin/bin-lab.ts';
import { never, openLab, sayInParts } from '../support/lab.ts';
import { startStandIn } from '../support/stand-in-server.ts';
import { putBack } from './fault-lab.ts';

test('a message that a killed server announced and never stored is named, and a stored one is not', async () => {
  const lab = await openLab({ stored: sayInParts('Working', never) });
  const conversation = await lab.conversation();
  const { state } = conversation;
  await conversation.send('stored');
  const { client, threadId } = await conversation.link();
  const storedTurns = () => client.call('thread/turns/list', { threadId, itemsView: 'full' }).then(JSON.stringify);
  await expect.poll(storedTurns).toContain('"text":"stored"');
  const { thread } = state.get();
  const item = { id: 'u', kind: 'user', state: 'completed', text: 'only\nannounced', clientId: 'c' };
  state.patch({ thread: reduce(thread, [{ type: 'item', turnId: thread.turns[0].id, item }]) });

  process.kill(await lab.serverPid(), 'SIGKILL');
  await expect.poll(() => state.get().link).toBe('offline');
  await conversation.connect();
  const warnings = state.get().thread.warnings.filter((text) => text.includes('Send it again'));
  expect(warnings).toEqual(['The server stopped before Codex stored the message “only announced”. Send it again.']);
});

test('a refresh keeps the record of a killed put whose archive is still under way', async () => {
  const { lab, bin, installation, outside, places } = await openBinLab();
  const id = await lab.newThread('hello');
  const records = new Records(installation);
  await bin.put(id);
  const pending = { ...records.get(id), phase: 'binning' };
  await bin.restore(id);
  records.write(pending);
  expect(await bin.refresh()).toEqual([]);

  // A loaded thread is shut down first, which makes its archive slow.
  await outside('resume', id);
  records.write(pending);
  const archiving = outside('archive', id);
  // One connection's calls are taken up in order.
  await outside('loaded/list');
  expect(await bin.refresh()).toMatchObject([{ id, blocked: expect.stringContaining('interrupted') }]);
  await archiving;
  expect(places(id)).toEqual(['archived']);
});

test('a rollout that a killed server moved without its index is named, and the remedy mends it', async () => {
  const { lab, bin, installation, entryOf, outside } = await openBinLab();
  const id = await lab.newThread('hello');
  const listed = entryOf(id).path;
  await bin.put(id);
  const archived = entryOf(id).path;

  renameSync(archived, listed);
  const restoring = await bin.restore(id).catch((error) => error);
  expect(restoring).toMatchObject({ code: 'half_moved' });
  expect(await bin.refresh()).toMatchObject([{ id, blocked: expect.stringContaining('halfway') }]);
  await putBack(restoring);
  expect(await bin.refresh()).toEqual([]);

  renameSync(listed, archived);
  await putBack(await unarchiveThread(installation, id).catch((error) => error));
  expect((await outside('resume', id)).thread.turns).toHaveLength(1);
});

test('a cancelled call closes its connection to a server that never answers', async () => {
  const lab = await openLab();
  const sockets = await startStandIn(lab);

  const installation = await lab.installation();
  const caller = new AbortController();
  const closed = new Promise((resolve) =>
    sockets.on('connection', (socket) => socket.on('message', () => caller.abort()).on('close', resolve)),
  );
  const adding = addToQueue(installation, { threadId: 't', clientId: 'c' }, 'text', caller.signal);
  await expect(adding).rejects.toThrow('The call was cancelled. Nothing was queued.');
  await closed;
});
