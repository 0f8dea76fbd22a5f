import { basename, resolve } from 'node:path';
import { wrapRow } from '../../../markdown/wrap.ts';
import { link, paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { Look } from '../../../thread/exploring.ts';
import type { ItemOf } from '../../../thread/model.ts';
import { DOT, hang, shortLine } from '../../kit/text-rows.ts';
import { MARKS } from './call-rows.ts';
import type { View } from './view.ts';

export interface Exploring {
  readonly item: ItemOf<'command'>;
  readonly looks: readonly Look[];
  readonly number?: number;
}

const MOST = { rows: 2, names: 12, cells: 40 };
const VERBS = { read: 'read', search: 'searched for', list: 'listed' };

/** A run of reads, searches and listings. Names are sorted, since calls that run side by side end in any order. */
export function exploredRows(run: readonly Exploring[], view: View): string[] {
  const named = { read: new Map<string, Name>(), search: new Map<string, Name>(), list: new Map<string, Name>() };
  const found = new Set<string | undefined>();
  for (const { item, looks } of run) {
    for (const look of looks) {
      if (item.state !== 'failed') found.add(look.query);
      for (const name of namesOf(look, item.cwd, view, () => !found.has(look.query)))
        named[look.kind].set(name.text, name);
    }
  }
  const isRunning = run.some(({ item }) => item.state === 'running');
  const [first, last] = [run[0]?.number, run.findLast(({ number }) => number)?.number];
  const tag = first ? ` ${paint.dim(`#${first}${last === first ? '' : `-${last}`}`)}` : '';
  const rowsWith = (most: number, isShort: boolean) => {
    const groups = (['read', 'search', 'list'] as const).flatMap((kind) => {
      const names = [...named[kind].values()].sort((a, b) => (a.text < b.text ? -1 : 1));
      const more = names.length > most ? paint.dim(` and ${names.length - most} more`) : '';
      const shown = names.slice(0, most).map((name) => name.draw(isShort));
      return names.length > 0 ? `${paint.dim(VERBS[kind])} ${shown.join(paint.dim(', '))}${more}` : [];
    });
    return wrapRow(`${paint.bold(isRunning ? 'Exploring' : 'Explored')} ${groups.join(DOT)}${tag}`, view.width - 2);
  };
  let rows = rowsWith(MOST.names, false);
  for (let most = MOST.names; most > 0 && rows.length > MOST.rows; most--) rows = rowsWith(most, true);
  return hang(`${MARKS[isRunning ? 'running' : 'completed']} `, rows);
}

interface Name {
  readonly text: string;
  draw(isShort: boolean): string;
}

function namesOf({ kind, paths, query }: Look, cwd: string | undefined, view: View, isEmpty: () => boolean): Name[] {
  if (kind === 'search') {
    const text = shortLine(query ?? '') || 'files';
    const draw = (isShort: boolean) => paint.cyan(truncate(text, isShort ? MOST.cells : 2 * MOST.cells));
    return [{ text, draw: (isShort) => draw(isShort) + (isEmpty() ? paint.dim(' (no match)') : '') }];
  }
  return (paths.length > 0 ? paths : ['.']).map((path) => {
    const { name, url } = view.fileLink(cwd && !path.startsWith('~') ? resolve(cwd, path) : path, {});
    const text = name === '.' ? './' : name;
    const draw = (isShort: boolean) => {
      const label = isShort ? truncate(kind === 'read' ? basename(text) : text, MOST.cells) : text;
      return url && kind === 'read' && !/[*?]/.test(path) ? link(label, url) : label;
    };
    return { text, draw };
  });
}
