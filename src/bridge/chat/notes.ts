// What a window saw of a thread and Codex does not record: choices at approvals, and a code-mode model's plans and input.
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { parseFields } from '../../base/fields.ts';
import { makePrivateFolder } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import { recordsFolder } from '../../codex/records-folder.ts';
import { isRemark, type ThreadEvent } from '../../thread/events.ts';
import { EMPTY_THREAD, type Item, isProse, type Thread, type Turn } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';

/** A remark has the id of the item that it followed. */
export type Note = (ThreadEvent & { type: 'itemNews' }) | (ThreadEvent & { type: 'remark'; after?: string });

const fileOf = (installation: Installation, threadId: string) =>
  join(recordsFolder(installation, 'notes'), `${threadId}.jsonl`);

const hasItsPlace = (item: Item) => !isRemark(item) && (item.state !== 'running' || isProse(item));

/** `thread` is as it was before the event. A note that cannot be written only goes missing from a later resume. */
export function writeNote(installation: Installation, { id, turns }: Thread, event: ThreadEvent): void {
  const isKept = event.type === 'remark' || (event.type === 'itemNews' && ('decision' in event || 'input' in event));
  if (!isKept || !id || installation.remote) return;
  const turn = event.type === 'remark' ? turns.findLast((one) => one.id === event.turnId) : undefined;
  const line = JSON.stringify({ formatVersion: 1, ...event, after: turn?.items.findLast(hasItsPlace)?.id });
  attempt(() => {
    const path = fileOf(installation, id);
    makePrivateFolder(dirname(path));
    // The first line feed ends a line that a crash has torn.
    appendFileSync(path, `\n${line}`, { mode: 0o600 });
  });
}

/** Two windows on one thread write the same lines. */
export function readNotes(installation: Installation, threadId: string): Note[] {
  const lines = new Set(attempt(() => readFileSync(fileOf(installation, threadId), 'utf8'))?.split('\n'));
  return [...lines].flatMap((line) => {
    const { formatVersion, after, ...event } = parseFields(line) ?? {};
    return formatVersion === 1 ? [(after ? { ...event, after } : event) as Note] : [];
  });
}

export const removeNotes = (installation: Installation, threadId: string) =>
  rmSync(fileOf(installation, threadId), { force: true });

/** Puts the notes in their places, except where the rollout tells the same. */
export function withNotes(turns: readonly Turn[], notes: readonly Note[]): readonly Turn[] {
  if (notes.length === 0) return turns;
  const byId = new Map(turns.map((turn) => [turn.id, turn]));
  const items = new Map(turns.flatMap((turn) => turn.items.map((item) => [item.id, item])));
  const events = notes.flatMap((note, index): ThreadEvent[] => {
    if (note.type === 'itemNews') {
      const item = items.get(note.itemId);
      return item && !('input' in note && item.inputs) ? [note] : [];
    }
    const { turnId, content, after = '', at } = note;
    const isSame = (item: Item) =>
      item.kind === content.kind && (!('text' in content) || ('text' in item && item.text === content.text));
    if (byId.get(turnId)?.items.some(isSame) !== false) return [];
    return [
      { type: 'item', turnId, after, item: { ...content, id: `note-${index}`, state: 'completed', startedAt: at } },
    ];
  });
  return reduce({ ...EMPTY_THREAD, turns }, events).turns;
}
