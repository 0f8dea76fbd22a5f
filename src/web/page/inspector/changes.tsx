import { useEffect, useState } from 'react';
import { messageOf } from '../../../base/errors.ts';
import { count, formatLines } from '../../../base/text.ts';
import type { TurnChanges } from '../../../trajectory/model.ts';
import type { Feed } from '../feed.ts';
import { PartView } from './part-view.tsx';

const FILES_AT_ONCE = 20;

/** A turn's diff, from its checkpoint. */
export function Changes({ feed, sectionId, onFile }: { feed: Feed; sectionId: string; onFile(path: string): void }) {
  const [changes, setChanges] = useState<TurnChanges>();
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  useEffect(() => {
    feed
      .changes(sectionId)
      .then(setChanges, (error) => setChanges({ files: [], patch: '', problem: messageOf(error) }));
  }, [feed, sectionId]);
  if (!changes) return <h3>Reading the checkpoint…</h3>;
  const { root, files, patch, problem } = changes;
  if (problem || files.length === 0) return <p className="muted">{problem ?? 'This turn changed no file.'}</p>;
  const diffs = patch.split(/^(?=diff --git )/m);
  // Git writes two diffs for a file that became a link, and the diffs can then not be paired with the files.
  const isPaired = diffs.length === files.length;
  return (
    <>
      <h3>{count(files.length, 'file')} changed</h3>
      {files.slice(0, limit).map(({ path, status, added, removed }, index) => {
        const size = added === null || removed === null ? '' : ` · ${formatLines(added, removed)}`;
        const title = `${path} · ${status}${size}`;
        const text = (isPaired && diffs[index]?.replace(/^.*?\n(?=@@ )/s, '')) || '';
        return (
          <PartView key={path} part={{ title, form: 'diff', text }}>
            <button
              type="button"
              aria-label={`Calls on ${path}`}
              onClick={() => onFile(root ? `${root}/${path}` : path)}
            >
              Calls
            </button>
          </PartView>
        );
      })}
      {files.length > limit && (
        <button type="button" onClick={() => setLimit(limit * 4)}>
          Show more files
        </button>
      )}
      {!isPaired && <PartView part={{ title: 'Diff', form: 'diff', text: patch }} />}
    </>
  );
}
