import { formatCount } from '../../../trajectory/format.ts';
import { EDGE_KINDS, type EdgeKind, REPLAY_SPEEDS } from '../../../trajectory/graph.ts';
import type { Camera } from './use-camera.ts';
import type { Replay } from './use-replay.ts';
import type { Search } from './use-search.ts';
import type { RecordWindow } from './use-window.ts';

export const ZOOM_STEP = 1.25;

export function ReplayControls({ replay, total, onToggle }: { replay: Replay; total: number; onToggle(): void }) {
  return (
    <>
      <button type="button" className="graph-replay" disabled={total < 2} onClick={onToggle}>
        {replay.at === undefined ? 'Replay' : 'Stop'}
      </button>
      <fieldset className="graph-joined" aria-label="Replay speed">
        {REPLAY_SPEEDS.map((speed) => (
          <button
            key={speed}
            type="button"
            aria-pressed={speed === replay.speed}
            onClick={() => replay.setSpeed(speed)}
          >
            ×{speed}
          </button>
        ))}
      </fieldset>
      {replay.at !== undefined && (
        <output aria-label="Replay position" aria-live="off">
          {formatCount(replay.at + 1)} / {formatCount(total)}
        </output>
      )}
    </>
  );
}

export function SearchControls({
  search: { ids, at, cycle },
  isPart,
}: {
  search: NonNullable<Search>;
  isPart?: boolean;
}) {
  const where = isPart && ' in what is loaded';
  if (ids.size === 0) return <output aria-label="Matches">No matches{where}</output>;
  return (
    <>
      <fieldset className="graph-joined">
        <button type="button" aria-label="Previous match" title="Shift+Enter" onClick={() => cycle(-1)}>
          ↑
        </button>
        <button type="button" aria-label="Next match" title="Enter" onClick={() => cycle(1)}>
          ↓
        </button>
      </fieldset>
      <output aria-label="Matches">
        {formatCount(at + 1)} of {formatCount(ids.size)}
        {where}
      </output>
    </>
  );
}

export function WindowControls({
  shown,
  hasEarlier,
  hasLater,
}: {
  shown: RecordWindow;
  hasEarlier: boolean;
  hasLater?: boolean;
}) {
  const { before, after } = shown.flow;
  if (before + after === 0 && !hasEarlier && !hasLater) return null;
  return (
    <div className="graph-window">
      <button type="button" disabled={before === 0 && !hasEarlier} onClick={shown.back}>
        Earlier
      </button>
      <button type="button" disabled={after === 0 && !hasLater} onClick={shown.forward}>
        Later
      </button>
      <output aria-label="Window">
        {formatCount(shown.flow.nodes.length)} records shown · {formatCount(before)} earlier
        {hasEarlier && ', and more not loaded'} · {formatCount(after)} later{hasLater && ', and more not loaded'}
      </output>
    </div>
  );
}

export function ZoomControls({ camera, scale }: { camera: Camera; scale: number }) {
  return (
    <div className="graph-zoom">
      <button type="button" aria-label="Zoom out" title="− or Ctrl+wheel" onClick={() => camera.zoomBy(1 / ZOOM_STEP)}>
        −
      </button>
      <output aria-label="Scale">{Math.round(scale * 100)}%</output>
      <button type="button" aria-label="Zoom in" title="+ or Ctrl+wheel" onClick={() => camera.zoomBy(ZOOM_STEP)}>
        +
      </button>
      <button type="button" title="0" onClick={camera.fit}>
        Fit width
      </button>
    </div>
  );
}

const EDGE_MEANINGS: Record<EdgeKind, string> = {
  prompt: 'Input that a request was given',
  result: 'What a request produced',
  call: 'A tool that the model called',
  subcall: 'A call made by another tool',
  loop: "A tool's output, going back to the model",
};

interface Props {
  pinned: EdgeKind | undefined;
  onPin(kind: EdgeKind | undefined): void;
  onPoint(kind: EdgeKind | undefined): void;
}

export function Legend({ pinned, onPin, onPoint }: Props) {
  return (
    <fieldset className="graph-legend" aria-label="Edge kinds">
      {EDGE_KINDS.map((kind) => (
        <button
          key={kind}
          type="button"
          data-edge={kind}
          title={EDGE_MEANINGS[kind]}
          aria-pressed={kind === pinned}
          onClick={() => onPin(kind === pinned ? undefined : kind)}
          onPointerEnter={() => onPoint(kind)}
          onPointerLeave={() => onPoint(undefined)}
        >
          {kind}
        </button>
      ))}
    </fieldset>
  );
}
