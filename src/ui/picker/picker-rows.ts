import { basename } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { type Env, shortenPath } from '../../base/paths.ts';
import { count } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint, unstyled } from '../../terminal/style.ts';
import type { WindowSize } from '../../terminal/tty.ts';
import { truncate } from '../../terminal/width.ts';
import { showPath } from '../chat/transcript/view.ts';
import { briefNoticeRows, promptRows } from '../dialogue-rows.ts';
import { hintRow } from '../key-rows.ts';
import { KEYS, keyOf } from '../keys.ts';
import { DOT, padRows, rule, sideBySide, spread } from '../layout-rows.ts';
import { rememberLast } from '../remember-last.ts';
import { scrolledTo } from '../scroll.ts';
import { ageOf, titleOf } from '../tasks/names.ts';
import type { PreviewSources } from '../tasks/preview.ts';
import { proseRows } from '../text-rows.ts';
import type { Picker } from './picker.ts';

const SIDE_BY_SIDE = 110;
const remember = rememberLast<string[]>();

type Scene = PreviewSources & { readonly env: Env; readonly now: number };

export function pickerRows(picker: Picker, scene: Scene, { columns, rows: height }: WindowSize): string[] {
  const { purpose, list, field, search, tasks, dialogue } = picker;
  const width = Math.max(20, columns);
  const { complete, problem } = tasks.state.get();
  const archived = list.options.get().shelf === 'archive';
  const { folder } = list.options.get();
  const scope = purpose.folder ? ` in ${folder ? 'this folder' : 'all folders'}` : '';
  const amount = complete ? count(list.listing.rows.length, archived ? 'archived thread' : 'thread') + scope : '';
  const header = [
    spread(
      ` ${paint.cyan('Codex Y')}  ${paint.bold(purpose.title)}`,
      paint.dim(search.running.get() ? 'searching messages…' : amount),
      width - 1,
    ),
    ...promptRows(field, 'Type to search titles, folders and messages', width),
    rule(width),
  ];
  const failure = dialogue.state.get().notice?.text ?? (problem ? messageOf(problem) : '');
  const keys = KEYS.picker;
  const footer = [
    rule(width),
    ...(failure ? briefNoticeRows({ level: 'error', text: failure }, width) : []),
    hintRow(
      [
        list.current && [keys.choose, archived && purpose.restores ? 'restore' : purpose.verb],
        purpose.folder ? [keys.folders, folder ? 'all folders' : 'this folder'] : undefined,
        [keys.archive, archived ? 'leave the archive' : 'archive'],
        [keys.back, field.text ? 'clear' : 'leave'],
      ],
      width,
    ),
  ];
  const room = Math.max(0, height - header.length - footer.length);
  return [...header, ...padRows(bodyRows(picker, scene, width, room), room), ...footer];
}

function bodyRows(picker: Picker, scene: Scene, width: number, height: number): string[] {
  if (!picker.list.current) {
    const isKnown = picker.tasks.state.get().complete && !picker.search.running.get();
    const wider = picker.list.options.get().folder ? ` ${keyOf(KEYS.picker.folders)} looks in all folders.` : '';
    const none = picker.field.text ? 'No thread matches.' : 'There are no threads here.';
    return isKnown ? ['', paint.dim(truncate(`  ${none}${wider}`, width))] : [];
  }
  if (width >= SIDE_BY_SIDE) {
    const half = Math.floor(width / 2);
    const pane = previewRows(picker, scene, width - half - 3, height);
    return sideBySide(threadRows(picker, half, height, scene.now), pane, half, height);
  }
  const listHeight = Math.ceil(height / 2);
  const pane = previewRows(picker, scene, width - 2, height - listHeight - 1);
  return [...threadRows(picker, width, listHeight, scene.now), rule(width), ...pane.map((row) => row && ` ${row}`)];
}

function threadRows({ list }: Picker, width: number, height: number, now: number): string[] {
  const { index, listing } = list;
  const top = scrolledTo(index, list.window.top, height, listing.rows.length, 0);
  list.window = { top, size: height };
  const rows = listing.rows.slice(top, top + height).map(({ task, branch, snippet }, at) => {
    const found = snippet ? DOT + paint.dim.italic(safeLine(snippet)) : '';
    const title = snippet ? truncate(titleOf(task), Math.floor(width / 3)) : titleOf(task);
    const where = `${truncate(safeLine(basename(task.cwd)), 16)} ${ageOf(task, now).padStart(4)}`;
    const row = spread(`${paint.dim(branch)}${title}${found}`, paint.dim(where), width - 3);
    return top + at === index ? paint.cyan.inverse(`› ${unstyled(row)} `) : `  ${row}`;
  });
  return padRows(rows, height);
}

function previewRows({ list }: Picker, scene: Scene, width: number, height: number): string[] {
  const { preview, exchange, drawings, progress, env } = scene;
  const task = list.current?.task;
  if (!task || !exchange || preview.id !== task.id) return [];
  const turn = preview.thread?.turns.at(-1);
  const head =
    height >= 12
      ? [paint.bold(titleOf(task)), paint.dim(`${safeLine(shortenPath(task.cwd, env))} · ${safeLine(task.id)}`), '']
      : [];
  if (!turn)
    return [...head, ...proseRows(preview.problem ?? (preview.thread ? 'No messages yet.' : ''), width, paint.dim)];
  const view = { width, drawings, folder: task.cwd, showPath: (path: string) => showPath(path, task.cwd, env) };
  const room = Math.max(0, height - head.length);
  return [...head, ...remember([turn, width, room, progress], () => exchange.exchangeRows(turn, view, room))];
}
