import type { WindowSize } from '../../../terminal/tty.ts';
import { padRows, rule, sideBySide } from '../../layout-rows.ts';
import type { PreviewSources } from '../../tasks/preview.ts';
import type { Agents } from '../agents.ts';
import { footerRows } from './footer-rows.ts';
import { headerRows } from './header-rows.ts';
import { helpRows } from './help-rows.ts';
import { listRows } from './list-rows.ts';
import { type Pane, previewPane } from './preview-pane.ts';

/** From this width the preview is beside the list, and otherwise under it. */
const SIDE_BY_SIDE = 110;
const MAX_LIST_WIDTH = 100;
/** The rows that the list keeps, however much an approval needs. */
const MIN_LIST_HEIGHT = 1;
/** A body lower than this has no preview. */
const MIN_SPLIT_HEIGHT = 6;
const MIN_WIDTH = 20;

export interface Scene extends PreviewSources {
  readonly canGoBack: boolean;
  readonly now: number;
}

/** The whole window. It gives an approval only when that is shown whole and the list has the keys. */
export function pageRows(page: Agents, scene: Scene, { columns, rows: height }: WindowSize): Pane {
  const width = Math.max(MIN_WIDTH, columns);
  const header = [...headerRows(page, width), ...(height >= 20 ? [rule(width)] : [])];
  const footer = footerRows(page, width, Math.max(1, Math.floor(height / 3)), scene.canGoBack);
  const room = Math.max(0, height - header.length - footer.length);
  const body = bodyRows(page, scene, width, room);
  const listHasKeys = !page.state.get().entry && page.dialogue.state.get().questions.length === 0;
  return {
    rows: [...header, ...padRows(body.rows, room), ...footer].slice(-height),
    approval: listHasKeys && columns >= MIN_WIDTH ? body.approval : undefined,
  };
}

function bodyRows(page: Agents, scene: Scene, width: number, height: number): Pane {
  const { help } = page.state.get();
  if (help !== undefined) {
    const rows = helpRows(width);
    const top = Math.min(help, Math.max(0, rows.length - height));
    page.state.patch({ help: top });
    return { rows: rows.slice(top) };
  }
  const { now } = scene;
  const row = page.list.current;
  if (!row || height < MIN_SPLIT_HEIGHT) return { rows: listRows(page, width, height, now) };

  if (width >= SIDE_BY_SIDE) {
    const listWidth = Math.min(MAX_LIST_WIDTH, Math.floor(width / 2));
    const pane = previewPane(page, row, scene, { width: width - listWidth - 3, height, maxHeight: height }, now);
    return { ...pane, rows: sideBySide(listRows(page, listWidth, height, now), pane.rows, listWidth, height) };
  }
  const usual = Math.floor((height - 1) * 0.42);
  const pane = previewPane(
    page,
    row,
    scene,
    { width: width - 2, height: usual, maxHeight: height - 1 - MIN_LIST_HEIGHT },
    now,
  );
  const listHeight = height - 1 - (pane.approval ? Math.max(usual, pane.rows.length) : usual);
  const list = padRows(listRows(page, width, listHeight, now), listHeight);
  return { ...pane, rows: [...list, rule(width), ...pane.rows.map((line) => line && ` ${line}`)] };
}
