import { readFileSync } from 'node:fs';
import { dispatch } from '../../../src/bridge/dispatch.ts';
import { cancel, run, send } from '../../../src/bridge/operations/runs.ts';
import { liveRuns, RunStore } from '../../../src/bridge/runs/run-store.ts';
import { readCatalogEntry } from '../../../src/codex/catalog.ts';
import { findInstallation } from '../../../src/codex/installation.ts';
import { openLab } from '../../support/lab.ts';

export const waitMs = 60_000;

/** A lab with the three operations. It cancels the runs that a test leaves. */
export async function openRunLab(turns = {}, config = {}, env = {}) {
  const lab = await openLab(turns, config);
  const installation = await findInstallation({ ...lab.env, ...env });
  // Each test has settings of its own to change.
  Object.assign(installation, { settings: { defaultCwd: lab.project } });
  const runs = {
    ...lab,
    installation,
    store: new RunStore(installation),
    send: (input, caller?) => dispatch(installation, send, input, caller),
    show: (input, caller?) => dispatch(installation, run, input, caller),
    cancel: (runId) => dispatch(installation, cancel, { runId }),
    /** What the engine recorded as the settings of a thread's last turn. */
    lastContext: (id) =>
      readFileSync(readCatalogEntry(lab.home, id).path, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .findLast(({ type }) => type === 'turn_context').payload,
  };
  lab.onClose(() => Promise.all(liveRuns(installation).map(({ runId }) => runs.cancel(runId))));
  return runs;
}
