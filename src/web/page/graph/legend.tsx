import { EDGE_KINDS, type EdgeKind } from '../../../trajectory/graph.ts';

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
