import type { Installation } from '../../codex/installation.ts';
import { threadIdIn } from '../../codex/rollouts/files.ts';
import type { Section, TurnChanges } from '../../trajectory/model.ts';
import { readTurn } from '../checkpoints/records.ts';
import { shadowOf } from '../checkpoints/store.ts';

/** What changed between the two snapshots of a turn. Looking takes no new one. */
export async function turnChanges(
  installation: Installation,
  { id: turnId, records }: Section,
  threadId = '',
): Promise<TurnChanges> {
  const ranIn = threadIdIn(records[0]?.item.places?.[0]?.path ?? '') ?? threadId;
  // Both ids come from the rollout, and become parts of a path.
  const isNamed = [ranIn, turnId].every((id) => /^[\w-]+$/.test(id));
  const record = isNamed ? readTurn(installation, { threadId: ranIn, turnId }) : undefined;
  const none = (problem: string) => ({ files: [], patch: '', problem });
  if (!record?.before) return none(record?.problem ?? 'This turn has no checkpoint.');
  if (!record.after) return none('The end of this turn is not saved.');
  const shadow = shadowOf(installation, record);
  const files = await shadow.changedFiles(record.before, record.after);
  return { root: record.linkedRoot ?? record.root, files, patch: await shadow.patch(record.before, record.after) };
}
