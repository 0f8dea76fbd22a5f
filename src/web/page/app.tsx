import { useEffect, useState, useSyncExternalStore } from 'react';
import { ROOT_THREAD } from '../protocol.ts';
import type { Feed } from './feed.ts';
import { Header } from './header.tsx';
import { Workspace } from './workspace.tsx';

/** A thread that a subagent was opened from, and the record to come back to. */
interface Visit {
  readonly feed: Feed;
  readonly selectedId?: string;
}

export function App({ openFeed }: { openFeed(thread: string): Feed }) {
  const [visit, setVisit] = useState<Visit>(() => ({ feed: openFeed(ROOT_THREAD) }));
  const [trail, setTrail] = useState<readonly Visit[]>([]);
  const { feed } = visit;
  const { trajectory, problem, loadingEarlier } = useSyncExternalStore(feed.state.subscribe, feed.state.get);
  useEffect(() => feed.watch(), [feed]);

  function openThread(thread: string, selectedId: string) {
    setTrail([...trail, { feed, selectedId }]);
    setVisit({ feed: openFeed(thread) });
  }

  const parent = trail.at(-1);
  const goBack =
    parent &&
    (() => {
      setVisit(parent);
      setTrail(trail.slice(0, -1));
    });

  return (
    <div className="app">
      <Header trajectory={trajectory} live={trajectory?.live === true && !problem} onBack={goBack} />
      {feed.exported && (
        <p className="banner">
          This file holds the whole conversation: prompts, tool output, pictures and subagents. Share it with care.
        </p>
      )}
      {[...(trajectory?.warnings ?? []), ...(problem ? [problem] : [])].map((text) => (
        <p className="banner warning" role="alert" key={text}>
          {text}
        </p>
      ))}
      {trajectory ? (
        <Workspace
          key={trail.length}
          feed={feed}
          trajectory={trajectory}
          loadingEarlier={loadingEarlier === true}
          firstSelectedId={visit.selectedId}
          onOpenThread={openThread}
          onBack={goBack}
        />
      ) : (
        !problem && <p className="empty">Opening the thread…</p>
      )}
    </div>
  );
}
