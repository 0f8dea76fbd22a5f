// What the review page reads and changes.

import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { firstCharacters } from '../../base/text.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { endsReview, readFindings } from '../../codex/rollouts/review-findings.ts';
import type { Item } from '../../thread/model.ts';
import type { ChangedFile } from '../../workspace/changes.ts';
import { isInside } from '../../workspace/checkout.ts';
import { type FileVersion, idOf, isBinary, versionOnDisk } from '../../workspace/file-version.ts';
import { hunksBetween } from '../../workspace/hunks.ts';
import { LINK_MODE, REPOSITORY_MODE } from '../../workspace/modes.ts';
import { pointsOf } from '../checkpoints/turns.ts';
import { type Comparison, compare, filesOf, filesWith, versionsOf } from '../review/comparison.ts';
import { type DiscardRequest, discard, undoDiscard } from '../review/discard.ts';
import { type Comment, type ReviewRecord, readReview, seenKey, withReview } from '../review/records.ts';
import { resolveThread } from '../threads/stored.ts';

type OfTask = { readonly threadId: string };
type OfTurn = OfTask & { readonly turn?: number };

/** The files of a task or of one turn, without their lines, and all that has been noted on them. */
export async function readChanges(installation: Installation, { threadId, turn }: OfTurn) {
  const entry = resolveThread(installation.home, threadId);
  const reviews: Item[] = [];
  const points = await pointsOf(installation, entry, ({ items }) => reviews.push(...items.filter(endsReview)));
  const comparison = await compare(installation, entry.cwd, points, turn);
  const files = comparison ? await filesOf(installation, comparison) : [];
  const record = readReview(installation, threadId);
  const root = comparison?.root ?? entry.cwd;
  const isSeen = ({ path }: ChangedFile) => {
    const version = record.seen[seenKey(path, turn)];
    const isOver = turn !== undefined && points[turn - 1]?.record?.after;
    return version && (isOver || version === idOf(versionOnDisk(join(root, path))));
  };
  const review = reviews.at(-1);
  const findings = (review ? await readFindings(review) : []).map((finding, at) => {
    const id = shortHash(JSON.stringify([review?.id, at, finding]));
    const path = attempt(() => realpathSync(finding.path)) ?? finding.path;
    return { ...finding, id, path: isInside(root, path) ? relative(root, path) : path };
  });
  return {
    title: titleOf(entry),
    turns: points.flatMap(({ turn, prompt, record }) =>
      record?.before && record.files?.length !== 0 ? { turn, prompt: firstCharacters(prompt?.text ?? '', 200) } : [],
    ),
    comparison,
    files,
    seen: files.filter(isSeen).map(({ path }) => path),
    findings,
    marks: record.findings,
    comments: record.comments,
    discards: record.discards.length,
  };
}

/** `note` says what its lines do not. */
export async function readHunks(installation: Installation, input: { comparison: Comparison; file: ChangedFile }) {
  const { before, after } = await versionsOf(installation, input.comparison, input.file);
  const obstacle = whyNoLines(after) ?? whyNoLines(before);
  const none = Buffer.alloc(0);
  const hunks = obstacle ? [] : hunksBetween(before?.bytes ?? none, after?.bytes ?? none);
  const mode = before && after && before.mode !== after.mode && `mode ${before.mode} → ${after.mode}`;
  return { version: idOf(after), hunks, note: obstacle ?? (mode || (after?.mode === LINK_MODE ? 'a link' : '')) };
}

function whyNoLines(version: FileVersion | undefined): string | undefined {
  if (!version) return undefined;
  if (version.mode === REPOSITORY_MODE) return 'a repository';
  if (!version.bytes) return 'too large, or unreadable';
  return isBinary(version.bytes) ? 'binary' : undefined;
}

export const searchChanges = (installation: Installation, input: { comparison: Comparison; text: string }) =>
  filesWith(installation, input.comparison, input.text);

interface Notes extends OfTurn {
  /** Each replaces the one with its id. One without text is removed. */
  readonly comments?: readonly Comment[];
  readonly marks?: readonly { readonly id: string; readonly mark?: ReviewRecord['findings'][string] }[];
  readonly seen?: { readonly path: string; readonly version?: string };
}

/** Changes only what it names, so that two windows lose nothing of each other's. */
export const noteReview = (installation: Installation, { threadId, turn, comments = [], marks = [], seen }: Notes) =>
  withReview(installation, threadId, async (record, save) => {
    const byId = new Map([...record.comments, ...comments].map((comment) => [comment.id, comment]));
    save({
      comments: [...byId.values()].filter(({ text }) => text.trim()),
      findings: { ...record.findings, ...Object.fromEntries(marks.map(({ id, mark }) => [id, mark])) },
      seen: { ...record.seen, ...(seen && { [seenKey(seen.path, turn)]: seen.version }) },
    });
  });

export const discardChange = (installation: Installation, request: DiscardRequest) => discard(installation, request);
export const restoreChange = (installation: Installation, { threadId }: OfTask) => undoDiscard(installation, threadId);
