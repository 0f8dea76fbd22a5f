import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { ROOT_THREAD } from '../protocol.ts';
import type { Feed } from './feed.ts';
import { Header } from './header.tsx';
import { leaveSubagent, place } from './place.ts';
import { Workspace } from './workspace.tsx';

export function App({ openFeed }: { openFeed(thread: string): Feed }) {
  const here = useSyncExternalStore(place.subscribe, place.get);
  const feed = useMemo(() => openFeed(here.thread), [openFeed, here.thread]);
  const { trajectory, problem, loading } = useSyncExternalStore(feed.state.subscribe, feed.state.get);
  useEffect(() => feed.watch(), [feed]);
  const goBack = here.thread === ROOT_THREAD ? undefined : leaveSubagent;

  return (
    <div className="app">
      <Header trajectory={trajectory} live={trajectory?.live === true && !problem} onBack={goBack} />
      {feed.exported && (
        <p className="banner">
          This file holds the whole conversation: prompts, tool output, pictures, diffs and subagents. Share it with
          care.
        </p>
      )}
      {[...(trajectory?.warnings ?? []), ...(problem ? [problem] : [])].map((text) => (
        <p className="banner warning" role="alert" key={text}>
          {text}
        </p>
      ))}
      {trajectory ? (
        <Workspace
          key={here.thread}
          feed={feed}
          trajectory={trajectory}
          loading={loading === true}
          here={here}
          onBack={goBack}
        />
      ) : (
        !problem && <p className="empty">Opening the thread…</p>
      )}
    </div>
  );
}
