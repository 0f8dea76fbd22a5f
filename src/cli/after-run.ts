// What a run's shell starts once `codex exec` has ended.
import { messageOf } from '../base/errors.ts';
import { restorePolicy } from '../bridge/runs/own-policy.ts';
import { RunStore } from '../bridge/runs/run-store.ts';

async function main(): Promise<void> {
  const { home, codexyHome, settings, runId } = JSON.parse(process.argv[2] ?? '');
  const store = new RunStore({ home, settings, env: { ...process.env, CODEXY_HOME: codexyHome } });
  const record = store.read(runId);
  if (record) await restorePolicy(store, record);
}

main().catch((error) => process.stderr.write(`The thread's approval policy was not put back. ${messageOf(error)}\n`));
