// The engine's hook. It prints nothing, and a failure costs only the checkpoint.
import { readFileSync } from 'node:fs';
import { messageOf } from '../base/errors.ts';
import { noteUnsaved, saveAfter, saveBefore } from '../bridge/checkpoints/save.ts';

async function main(): Promise<void> {
  const { home, codexyHome, settings } = JSON.parse(process.argv[2] ?? '');
  const { hook_event_name: event, session_id: threadId, turn_id: turnId, cwd } = JSON.parse(readFileSync(0, 'utf8'));
  const installation = { home, settings, env: { ...process.env, CODEXY_HOME: codexyHome } };
  if (event === 'PreModelRequest') return saveBefore(installation, { threadId, turnId }, cwd);
  if (process.argv[3] === 'unsaved') await noteUnsaved(installation, { threadId, turnId }, cwd);
  await saveAfter(installation, { threadId, turnId });
  if (event === 'Stop') await (await import('../bridge/checkpoints/expire.ts')).expireIfDue(installation);
}

main().catch((error) => {
  process.stderr.write(`No checkpoint was saved. ${messageOf(error)}\n`);
  process.exitCode = 1;
});
