import type { WindowSize } from '../../../terminal/tty.ts';
import { keyHelpRows } from '../../key-rows.ts';
import { KEYS } from '../../keys.ts';
import { padRows, rule, sideBySide } from '../../layout-rows.ts';
import type { TrajectoryPage } from '../trajectory-page.ts';
import { footerRows, headerRows } from './frame-rows.ts';
import { graphRows } from './graph-rows.ts';
import { inspectorRows, type Scene } from './inspector-rows.ts';
import { ledgerViewRows } from './ledger-rows.ts';
import { statisticsRows } from './statistics-rows.ts';
import { overviewRows } from './time-rows.ts';

/** From these widths the inspector is beside a view. Otherwise it takes the view's place while it has the keys. */
const SIDE_BY_SIDE = { ledger: 110, graph: 140, time: Infinity, statistics: Infinity };
/** From this height the ledger has the time overview above it. */
const ROOMY = 22;
const MIN_WIDTH = 30;

interface Frame {
  readonly rows: readonly string[];
  /** It animates, so it wants another frame soon. */
  readonly moving?: boolean;
}

export function pageRows(page: TrajectoryPage, scene: Scene, { columns, rows: height }: WindowSize): Frame {
  const width = Math.max(MIN_WIDTH, columns);
  const header = [...headerRows(page, scene, width), ...(height >= 20 ? [rule(width)] : [])];
  const room = Math.max(1, height - header.length - footerRows(page, scene, width).length);
  const body = bodyRows(page, scene, width, room);
  // The footer's hints depend on what the body found.
  return { ...body, rows: [...header, ...padRows(body.rows, room), ...footerRows(page, scene, width)].slice(-height) };
}

function bodyRows(page: TrajectoryPage, scene: Scene, width: number, height: number): Frame {
  const { view, inspecting, help } = page.state.get();
  if (help !== undefined) return { rows: helpRows(page, help, width, height) };
  if (view === 'statistics') return { rows: statisticsRows(page, width, height) };
  const isSplit = width >= SIDE_BY_SIDE[view];
  if (inspecting && !isSplit)
    return { rows: inspectorRows(page, scene, width - 2, height).map((row) => row && ` ${row}`) };

  const overview = view === 'time' || (view === 'ledger' && height >= ROOMY) ? overviewRows(page, width) : [];
  const above = overview.length > 0 && height >= ROOMY ? [...overview, rule(width)] : overview;
  const room = Math.max(1, height - above.length);
  const left = isSplit ? Math.floor(width * (view === 'graph' ? 0.62 : 0.54)) : width;
  const main: Frame =
    view === 'graph' ? graphRows(page, left, room, scene.tick) : { rows: ledgerViewRows(page, left, room) };
  if (!isSplit) return { ...main, rows: [...above, ...main.rows] };
  const pane = inspectorRows(page, scene, width - left - 3, room);
  return { ...main, rows: [...above, ...sideBySide(main.rows, pane, left, room)] };
}

function helpRows(page: TrajectoryPage, wanted: number, width: number, height: number): string[] {
  const rows = keyHelpRows(
    { 'Every view': KEYS.trajectory, Ledger: KEYS.ledger },
    { Inspector: KEYS.inspector, Time: KEYS.time, Graph: KEYS.graph },
    width,
  );
  const top = Math.min(wanted, Math.max(0, rows.length - height));
  page.state.patch({ help: top });
  return rows.slice(top);
}
