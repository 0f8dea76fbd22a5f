import { type KeyboardEvent, useEffect, useEffectEvent, useLayoutEffect, useMemo, useState } from 'react';
import type { EdgeKind } from '../../../trajectory/graph.ts';
import type { Link } from '../../../trajectory/link.ts';
import type { Trajectory, TrajectoryRecord } from '../../../trajectory/model.ts';
import type { Feed } from '../feed.ts';
import type { List } from '../use-list.ts';
import { Legend, ReplayControls, SearchControls, WindowControls, ZOOM_STEP, ZoomControls } from './controls.tsx';
import { layoutOf } from './layout.ts';
import { chipElementId, Scene } from './scene.tsx';
import { Statistics } from './statistics.tsx';
import { useCamera, useSize } from './use-camera.ts';
import { useReplay } from './use-replay.ts';
import { useSearch } from './use-search.ts';
import { useWindow } from './use-window.ts';
import './graph.css';
import './scene.css';

interface Props {
  trajectory: Trajectory;
  selectedId?: string | undefined;
  list: List<TrajectoryRecord>;
  /** The records that pass the filters, which `query` names. It is empty without any. */
  matching: List<TrajectoryRecord>;
  query: string;
  slowest: readonly Link[] | undefined;
  onSelect(id: string): void;
  onOpen(link: Link): void;
  onLoad: Feed['load'];
}

const PAGE_RECORDS = 10;
const KEY_PAN = 80;

export function Graph({ trajectory, list, matching, selectedId, query, slowest, onSelect, onOpen, onLoad }: Props) {
  const [viewport, setViewport] = useState<HTMLElement | null>(null);
  const [paused, setPaused] = useState(false);
  const [pinned, setPinned] = useState<EdgeKind>();
  const [pointed, setPointed] = useState<EdgeKind>();
  const size = useSize(viewport);
  const shown = useWindow(trajectory, list, onLoad);
  const { records, flow, following, spot } = shown;
  const layout = useMemo(() => layoutOf(flow, size.width), [flow, size.width]);
  const { camera, transform } = useCamera(viewport, size, layout, () => following && shown.hold());
  const replay = useReplay(shown, paused);
  const search = useSearch(shown, matching, query, onSelect);
  const reachedId = records[replay.at ?? -1]?.id;

  const show = useEffectEvent(shown.show);
  useEffect(() => show(selectedId), [selectedId, list.indexOf(selectedId) < 0]);
  useLayoutEffect(() => {
    if (following) camera.toTail();
  }, [following, camera]);
  const reveal = useEffectEvent(({ id }: { id: string }) => {
    const chip = layout.chips.get(id);
    if (chip) camera.reveal(chip);
  });
  // A page that arrives, or a resize, moves the spot.
  useLayoutEffect(() => spot && reveal(spot), [spot, flow.nodes[0]?.record.id, size]);

  function choose(id: string | undefined) {
    shown.show(id);
    if (id !== undefined) onSelect(id);
  }

  function step(by: number) {
    const at = shown.indexes.get(selectedId ?? '');
    const inSight = [...layout.chips.values()].find((chip) => transform.applyY(chip.y) >= 0);
    choose((at === undefined ? inSight?.record : records[Math.min(Math.max(at + by, 0), records.length - 1)])?.id);
  }

  function toggleReplay() {
    setPaused(false);
    if (replay.at === undefined) replay.play();
    else replay.stop();
  }

  const keys: Record<string, () => void> = {
    ArrowUp: () => step(-1),
    ArrowDown: () => step(1),
    PageUp: () => step(-PAGE_RECORDS),
    PageDown: () => step(PAGE_RECORDS),
    Home: () => choose(records[0]?.id),
    End: () => choose(records.at(-1)?.id),
    ArrowLeft: () => camera.panBy(KEY_PAN, 0),
    ArrowRight: () => camera.panBy(-KEY_PAN, 0),
    '+': () => camera.zoomBy(ZOOM_STEP),
    '=': () => camera.zoomBy(ZOOM_STEP),
    '-': () => camera.zoomBy(1 / ZOOM_STEP),
    '0': camera.fit,
    ' ': () => setPaused(!paused),
  };

  function onKeyDown(event: KeyboardEvent) {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  return (
    <div className="graph" data-paused={paused}>
      <div className="graph-toolbar">
        <button type="button" aria-pressed={following} onClick={following ? shown.hold : shown.follow}>
          Follow
        </button>
        <button type="button" aria-pressed={paused} title="Space" onClick={() => setPaused(!paused)}>
          Pause
        </button>
        <ReplayControls replay={replay} total={records.length} onToggle={toggleReplay} />
        {search && <SearchControls search={search} isPart={trajectory.hasEarlier || trajectory.hasLater} />}
        <Legend pinned={pinned} onPin={setPinned} onPoint={setPointed} />
      </div>
      <div className="graph-lanes" aria-hidden="true">
        {layout.lanes.map(({ label, x, width }) => (
          <span key={label} className="graph-lane" style={{ left: transform.applyX(x + width / 2) }}>
            {label}
          </span>
        ))}
      </div>
      <div
        ref={setViewport}
        className="graph-viewport"
        role="listbox"
        aria-label="Graph"
        aria-activedescendant={selectedId && layout.chips.has(selectedId) ? chipElementId(selectedId) : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        // A chip can leave the window, and would take the focus with it.
        onFocus={(event) => event.currentTarget.focus()}
      >
        {records.length === 0 && <p className="graph-empty">Nothing has been recorded yet.</p>}
        <div
          className="graph-world"
          style={{
            width: layout.width,
            transform: `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})`,
          }}
        >
          <Scene
            layout={layout}
            selectedId={selectedId}
            highlighted={pointed ?? pinned}
            found={search?.ids}
            currentId={reachedId ?? search?.currentId}
            reachedId={reachedId}
            onSelect={onSelect}
          />
          {layout.wires
            .filter((wire) => wire.to.record.id === replay.hop?.toId)
            .map(({ key, kind, path }) => (
              <i
                key={key}
                className="graph-packet"
                data-edge={kind}
                style={{ offsetPath: `path("${path}")`, animationDuration: `${replay.hop?.delay}ms` }}
              />
            ))}
        </div>
      </div>
      <div className="graph-footer">
        <Statistics summary={trajectory.summary} slowest={slowest} onOpen={onOpen} />
        <div className="graph-navigation">
          <ZoomControls camera={camera} scale={transform.k} />
          <WindowControls shown={shown} hasEarlier={trajectory.hasEarlier} hasLater={trajectory.hasLater} />
        </div>
      </div>
    </div>
  );
}
