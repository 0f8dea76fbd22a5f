import { useEffect, useMemo, useState } from 'react';
import type { Details, Section, TrajectoryRecord } from '../../../trajectory/model.ts';
import './inspector.css';
import { messageOf } from '../../../base/errors.ts';
import { patchedFiles } from '../../../trajectory/filter.ts';
import { sectionTitle } from '../../../trajectory/format.ts';
import { inspect, inspectSection } from '../../../trajectory/inspect.ts';
import type { Feed } from '../feed.ts';
import { Marks, tinted } from '../marks.tsx';
import { Changes } from './changes.tsx';
import { Facts } from './facts.tsx';
import { FiguresOf, Zoomable } from './figures.tsx';
import { PartView } from './part-view.tsx';

interface InspectorProps {
  readonly feed: Feed;
  readonly section: Section;
  /** Without one, the section itself is inspected. */
  readonly record: TrajectoryRecord | undefined;
  onOpenThread(thread: string, fromRecordId: string): void;
  onTurn(): void;
  onFile(path: string): void;
  onClose(): void;
}

export function Inspector({ feed, section, record, onOpenThread, onTurn, onFile, onClose }: InspectorProps) {
  const [wantsRaw, setWantsRaw] = useState(false);
  const [wrap, setWrap] = useState(true);
  const showsRaw = wantsRaw && record !== undefined;
  const needsDetails = showsRaw || record?.item.clipped || record?.item.pictures?.length;
  const { details, problem } = useDetails(feed, needsDetails ? record : undefined);
  const shown = details?.whole ?? record;
  const { facts, parts } = useMemo(() => (shown ? inspect(shown, section) : inspectSection(section)), [shown, section]);
  const request = record && section.requests.find(({ step }) => step === record.step);
  const rawLines = details?.raw.split('\n').filter(Boolean) ?? [];
  const rawParts = rawLines.map((text, index) => ({
    title: `Line ${index + 1} of ${rawLines.length}`,
    form: 'json' as const,
    text,
  }));

  return (
    <aside className="card inspector" aria-label="Inspector">
      <div className="toolbar title">
        {record && <span className="inspector-kind" style={tinted(record.kind)} />}
        <h2>{record?.label ?? sectionTitle(section)}</h2>
        <Marks of={record ?? section} />
        <span className="spacer" />
        <button type="button" aria-pressed={wrap} onClick={() => setWrap(!wrap)}>
          Wrap
        </button>
        {record && (
          <button type="button" aria-pressed={showsRaw} onClick={() => setWantsRaw(!wantsRaw)}>
            Raw JSON
          </button>
        )}
        <button type="button" aria-label="Close the inspector" onClick={onClose}>
          ✕
        </button>
      </div>
      <div className="inspector-body" data-wrap={wrap} key={`${showsRaw} ${record?.id ?? section.id}`}>
        {problem && (
          <p className="banner warning" role="alert">
            {problem}
          </p>
        )}
        {record?.threadIds?.map((thread) => (
          <button
            type="button"
            className="inspector-subagent"
            key={thread}
            onClick={() => onOpenThread(thread, record.id)}
          >
            Open subagent <span className="muted">{thread}</span> →
          </button>
        ))}
        {!showsRaw && (
          <>
            <Facts facts={facts} tokens={record ? request?.tokens : section.tokens} />
            {details && <Pictures pictures={details.pictures} />}
          </>
        )}
        <FiguresOf feed={feed} record={record}>
          {(showsRaw ? rawParts : parts).map((part, index) => (
            <PartView key={index} part={part} />
          ))}
        </FiguresOf>
        {!record && !section.between && (
          <Changes key={section.state} feed={feed} sectionId={section.id} onFile={onFile} />
        )}
        {record && !showsRaw && !section.between && (
          <div className="inspector-links">
            {patchedFiles(record).map((path) => (
              <button key={path} type="button" className="chip" title={path} onClick={() => onFile(path)}>
                Calls on {path.split('/').at(-1)}
              </button>
            ))}
            <button type="button" title="d" onClick={onTurn}>
              The turn’s diff
            </button>
          </div>
        )}
        {showsRaw && details && rawLines.length === 0 && (
          <p className="empty">No line of the rollout is kept for this record.</p>
        )}
      </div>
    </aside>
  );
}

function useDetails(feed: Feed, record: TrajectoryRecord | undefined): { details?: Details; problem?: string } {
  const id = record?.id;
  // A running record gains lines, and its details are then read again.
  const version = `${id} ${record?.item.places?.length}`;
  const [loaded, setLoaded] = useState<{ version: string; details?: Details; problem?: string }>();
  useEffect(() => {
    if (id === undefined) return undefined;
    let wanted = true;
    feed.details(id).then(
      (details) => wanted && setLoaded({ version, details }),
      (error) => wanted && setLoaded({ version, problem: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [feed, id, version]);
  return loaded?.version === version ? loaded : {};
}

function Pictures({ pictures }: { pictures: readonly (string | null)[] }) {
  if (pictures.length === 0) return null;
  return (
    <div className="pictures">
      {pictures.map((url, index) =>
        url?.startsWith('data:image/') ? (
          <Zoomable key={index} url={url} name={`Picture ${index + 1}`} />
        ) : (
          <span key={index} className="muted">
            Picture {index + 1} is not in the rollout.
          </span>
        ),
      )}
    </div>
  );
}
