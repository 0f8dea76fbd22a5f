import { RecycleBin } from '../../../src/bridge/bin/recycle-bin.ts';
import { readCatalog } from '../../../src/codex/catalog.ts';
import { connectServer } from '../../../src/codex/server.ts';
import { openLab } from '../../support/lab.ts';
import { SUBAGENT_CONFIG, SUBAGENT_TURNS } from '../../support/subagents.ts';

export const DAY = 86_400_000;

/** A lab with a running server, a bin whose clock is `clock.days` ahead, and `outside`, a client that is not codexy's bin. */
export async function openBinLab(turns = {}) {
  const lab = await openLab({ ...SUBAGENT_TURNS, ...turns }, SUBAGENT_CONFIG);
  const installation = await lab.installation();
  const client = await connectServer(installation);
  lab.onClose(() => client.close());
  const clock = { days: 0, now: () => Date.now() + clock.days * DAY };
  const entryOf = (id) => readCatalog(lab.home).find((entry) => entry.id === id);
  const placeOf = (entry) => (entry ? (entry.archived ? 'archived' : 'listed') : 'gone');
  return {
    lab,
    installation,
    clock,
    entryOf,
    bin: new RecycleBin(installation, { now: clock.now }),
    outside: (method, threadId, more) => client.call(`thread/${method}`, { threadId, ...more }),
    places: (...ids) => ids.map((id) => placeOf(entryOf(id))),
  };
}
