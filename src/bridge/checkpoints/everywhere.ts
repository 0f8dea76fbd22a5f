// Puts the hook in the user's own configuration, where every program that runs Codex finds it. Only on their word.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { attempt, CodexyError } from '../../base/errors.ts';
import { fieldsOf, listOf, parseFields } from '../../base/fields.ts';
import { decodeText } from '../../base/files.ts';
import { hookCommand, hookTable, listOurHooks } from '../../codex/checkpoint-hook.ts';
import type { Installation } from '../../codex/installation.ts';
import { withEngine } from '../../codex/server.ts';

const fileOf = ({ home }: Installation) => join(home, 'hooks.json');

function readHooks(installation: Installation) {
  const path = fileOf(installation);
  const bytes = attempt(() => readFileSync(path));
  const file = parseFields((bytes && decodeText(bytes, path).trim()) || '{}');
  if (!file) throw new CodexyError('bad_hooks', `${path} is not a JSON object.`, 'Correct it first.');
  const isOurs = (group: unknown) =>
    listOf(fieldsOf(group).hooks).some((hook) => fieldsOf(hook).command === hookCommand(installation));
  return { file, events: fieldsOf(file.hooks), isOurs };
}

export function coversEverywhere(installation: Installation): boolean {
  const { events, isOurs } = readHooks(installation);
  return Object.values(events).flatMap(listOf).some(isOurs);
}

/** Ours go last, since the trust in a hook is kept by its place. */
export async function coverEverywhere(installation: Installation, isWanted: boolean): Promise<void> {
  const { file, events, isOurs } = readHooks(installation);
  const hooks = { ...events };
  for (const [event, ours] of Object.entries(hookTable(installation))) {
    hooks[event] = [...listOf(events[event]).filter((group) => !isOurs(group)), ...(isWanted ? ours : [])];
    if (listOf(hooks[event]).length === 0) delete hooks[event];
  }
  writeFileSync(fileOf(installation), `${JSON.stringify({ ...file, hooks }, null, 2)}\n`);
  await withEngine(installation, async (client) => {
    const listed = (await listOurHooks(client, installation, installation.home)).filter(
      ({ source }) => source === 'user',
    );
    const value = Object.fromEntries(listed.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
    await client.call('config/batchWrite', {
      edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }],
      reloadUserConfig: true,
    });
  });
}
