import { count, formatNumber } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { DOT, spread } from '../kit/text-rows.ts';
import { STATUS_STYLES } from '../tasks/labels.ts';
import { FILTERS, type Filter, type Tab } from '../tasks/listing.ts';
import type { Agents } from './agents.ts';

const ABOUT = {
  archive: 'Archived tasks are kept until you bring them back.',
  bin: 'A task is deleted 30 days after it was moved here.',
};

export function headerRows({ board, list, state, hosts }: Agents, width: number): string[] {
  const { link, recovery, complete, total } = board.get();
  const { tab, filter, grouping, query, host } = list.options.get();
  const { counts, rows } = list.listing;
  // Until every row is in, a count of them would be wrong.
  const figure = (amount: number) => (complete ? formatNumber(amount) : '…');

  const tabLabel = (name: Tab, label: string) => (name === tab ? paint.bold.underline(label) : paint.dim(label));
  const tabs = [
    tabLabel('tasks', 'Agents'),
    tabLabel('archive', `Archive ${figure(counts.archive)}`),
    tabLabel('bin', `Bin ${figure(counts.bin)}`),
  ];
  const others = hosts.states.get();
  const down = others.filter(({ isUp, problem }) => !isUp && problem).length;
  const where = host === null ? 'this machine' : (host ?? board.far?.name);
  const summary = [
    where && paint.cyan(`on ${safeLine(where)}`),
    down > 0 && paint.yellow(`${count(down, 'host')} down`),
    (link === 'offline' || recovery === 'trying') && paint.red('offline'),
    counts.unread > 0 && paint.bold(`${formatNumber(counts.unread)} unread`),
    total > 0 && paint.dim(count(complete ? counts.all : total, 'thread')),
    tab === 'tasks' && width >= (where || down > 0 ? 110 : 80) && paint.dim(`by ${grouping}`),
  ];

  const chip = (name: Filter, short: boolean) => {
    const { mark, label, style } = name === 'all' ? { mark: '', label: 'All', style: String } : STATUS_STYLES[name];
    const amount = figure(counts[name]);
    if (name === filter) return paint.inverse.bold(` ${label} ${amount} `);
    const text = short ? `${mark || label} ${amount} ` : `${mark && `${mark} `}${label} ${amount} `;
    return ` ${counts[name] > 0 ? style(text) : paint.dim(text)}`;
  };
  const chips = (short: boolean) => FILTERS.map((name) => chip(name, short)).join('');
  const matches = state.get().isSearching ? 'searching messages…' : `${formatNumber(rows.length)} found`;
  const searched = query && `${paint.cyan(`/${truncate(safeLine(query.slice(0, 100)), 16)}`)} ${paint.dim(matches)}`;
  const second = tab === 'tasks' ? chips(textWidth(chips(false) + searched) > width - 4) : ` ${paint.dim(ABOUT[tab])}`;

  return [
    spread(` ${paint.cyan('Codex Y')}  ${tabs.join('  ')}`, summary.filter(Boolean).join(DOT), width - 1),
    spread(second, searched, width - 1),
  ];
}
