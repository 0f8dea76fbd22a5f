// The pictures and diagrams in a record's Markdown. The server draws them, since the page can read no file.
import { createContext, type ReactNode, useContext, useEffect, useMemo, useRef, useState } from 'react';
import { messageOf } from '../../../base/errors.ts';
import type { TrajectoryRecord } from '../../../trajectory/model.ts';
import { diagramKey, type Figure, type Figures, pictureKey } from '../../protocol.ts';
import type { Feed } from '../feed.ts';
import './figures.css';

const Drawn = createContext<(() => Promise<Figures>) | undefined>(undefined);

/** Nothing is asked for until a figure is shown. */
export function FiguresOf({ feed, record, children }: { feed: Feed; record?: TrajectoryRecord; children: ReactNode }) {
  const id = record?.id;
  const isRunning = record?.state === 'running';
  const load = useMemo(() => {
    let loading: Promise<Figures> | undefined;
    if (id === undefined || isRunning) return undefined;
    return () => {
      loading ??= feed.figures(id);
      return loading;
    };
  }, [feed, id, isRunning]);
  return <Drawn value={load}>{children}</Drawn>;
}

function useFigure(key: string): Figure {
  const load = useContext(Drawn);
  const [figure, setFigure] = useState<Figure>({});
  useEffect(() => {
    load?.().then(
      (figures) => setFigure(new Map(figures).get(key) ?? {}),
      (error) => setFigure({ reason: messageOf(error) }),
    );
  }, [load, key]);
  return figure;
}

/** `children` is its label. */
export function Picture({ source, name, children }: { source: string; name: string; children: ReactNode }) {
  const { url, reason } = useFigure(pictureKey(source));
  return (
    <>
      {children}
      {reason && <span className="muted"> ({reason})</span>}
      {url && (
        <span className="figure">
          <Zoomable url={url} name={name} />
        </span>
      )}
    </>
  );
}

/** `children` is its source, which stands until it is drawn. */
export function Diagram({ source, children }: { source: string; children: ReactNode }) {
  const { url, darkUrl, reason } = useFigure(diagramKey(source));
  if (!url || !darkUrl)
    return (
      <>
        {children}
        {reason && <p className="muted">Not drawn: {reason}</p>}
      </>
    );
  return Object.entries({ light: url, dark: darkUrl }).map(([theme, themed]) => (
    <span key={theme} className="figure" data-for={theme}>
      <Zoomable url={themed} name="Diagram" />
    </span>
  ));
}

export function Zoomable({ url, name }: { url: string; name: string }) {
  const lightbox = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button type="button" onClick={() => lightbox.current?.showModal()}>
        <img src={url} alt={name} />
      </button>
      <dialog ref={lightbox} className="lightbox" aria-label={name}>
        <form method="dialog">
          <button type="submit" aria-label="Close">
            <img src={url} alt="" />
          </button>
        </form>
      </dialog>
    </>
  );
}
