// What is above and below every view.

import { count, formatNumber } from '../../../base/text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { formatDuration } from '../../../trajectory/format.ts';
import { briefNoticeRows, promptRows } from '../../dialogue-rows.ts';
import { type Hint, hintRow } from '../../key-rows.ts';
import { KEYS } from '../../keys.ts';
import { DOT, rule, spread } from '../../layout-rows.ts';
import { shortLine } from '../../text-rows.ts';
import { type TrajectoryPage, VIEWS } from '../trajectory-page.ts';
import type { Scene } from './inspector-rows.ts';

const TABS = { ledger: 'Ledger', time: 'Time', graph: 'Graph', statistics: 'Stats' };

export function headerRows(page: TrajectoryPage, { depth }: Scene, width: number): string[] {
  const { thread, summary, counted, live, warnings, sections } = page.trajectory;
  const { view, loading } = page.state.get();
  const { query, range } = page.ledger;
  const prompt = sections.find(({ between }) => !between)?.records.find(({ kind }) => kind === 'user');
  const name = shortLine(thread.name ?? ((!page.trajectory.hasEarlier && prompt?.summary) || thread.id) ?? '');
  const origin = depth > 0 || thread.parentId ? 'subagent ' : thread.forkedFromId ? 'fork ' : '';
  const totals = summary
    ? [
        count(summary.turns, 'turn'),
        width >= 100 && count(summary.toolCalls, 'tool call'),
        summary.totalTokens !== undefined && count(summary.totalTokens, 'token'),
      ]
    : [`counting ${Math.floor(counted * 100)}%`];
  const tabs = VIEWS.map((one, index) =>
    one === view ? paint.inverse.bold(` ${index + 1} ${TABS[one]} `) : paint.dim(` ${index + 1} ${TABS[one]} `),
  );
  const follows = (view === 'graph' ? page.walk : page.ledger).following;
  const notes = [
    query && paint.cyan(`/${truncate(shortLine(query), 16)}`),
    range && view !== 'graph' && paint.cyan(`range ${formatDuration(range[1] - range[0])}`),
    loading && paint.dim('loading…'),
    warnings.length > 0 && paint.yellow(`! ${formatNumber(warnings.length)}`),
    live && (follows ? paint.green('● following') : paint.yellow('○ not following')),
  ];
  return [
    spread(
      ` ${paint.cyan('Trajectory')}  ${paint.magenta(origin)}${paint.bold(name)}`,
      paint.dim(totals.filter(Boolean).join(' · ')),
      width - 1,
    ),
    spread(tabs.join(''), notes.filter(Boolean).join(DOT), width - 1),
  ];
}

export function footerRows(page: TrajectoryPage, scene: Scene, width: number): string[] {
  const { notice } = page.dialogue.state.get();
  const { search } = page.state.get();
  const told = notice ? briefNoticeRows(notice, width) : [];
  const field = search ? promptRows(search, 'A label, a kind, an id or some content', width) : [];
  return [rule(width), ...told, ...field, hintRow(hintsOf(page, scene), width)];
}

function hintsOf(page: TrajectoryPage, { depth, canGoBack }: Scene): Hint[] {
  const { trajectory: common, inspector, ledger, time, graph, entry } = KEYS;
  const { view, inspecting, help, search } = page.state.get();
  if (search)
    return [
      [entry.accept, 'keep'],
      [entry.leave, 'clear'],
    ];
  if (help !== undefined)
    return [
      [common.down, 'scroll'],
      [common.back, 'close'],
    ];
  const subagent: Hint = !!page.subject?.record?.threadIds?.length &&
    view !== 'statistics' && [common.subagent, 'subagent'];
  const more: Hint = [common.help, 'help'];
  if (inspecting) {
    const isTree = page.inspector.levels > 1;
    return [
      [common.back, 'back'],
      subagent,
      [inspector.copy, 'copy'],
      [inspector.nextPart, 'part'],
      [inspector.raw, 'raw'],
      [inspector.wrap, 'wrap'],
      isTree && [inspector.fold, 'fold'],
      isTree && [inspector.unfold, 'unfold'],
      more,
    ];
  }
  const { walk, axis } = page;
  const own: Record<typeof view, Hint[]> = {
    ledger: [
      [common.search, 'search'],
      [ledger.toggle, 'fold'],
      [ledger.toggleAll, 'fold all'],
    ],
    time: [
      [time.range, axis.anchor === undefined ? 'range' : 'end range'],
      [time.later, 'cursor'],
      [time.zoomIn, 'zoom'],
      [time.panLater, 'pan'],
      [time.zoomTurn, 'turn'],
      [time.fit, 'fit'],
    ],
    graph: [
      [graph.replay, walk.replaying ? 'end replay' : 'replay'],
      [graph.pause, walk.paused ? 'resume' : 'pause'],
      [graph.speed, 'speed'],
      [graph.edges, 'edges'],
      page.ledger.query ? [common.nextMatch, 'next match'] : [common.search, 'search'],
      [graph.earlier, 'earlier'],
    ],
    statistics: [],
  };
  const isNarrowed = page.ledger.query !== '' || page.ledger.range !== undefined;
  const leave: Hint = isNarrowed
    ? [common.back, 'clear']
    : depth > 0 || canGoBack
      ? [common.back, 'back']
      : [common.close, 'quit'];
  const follow: Hint = page.trajectory.live &&
    !(view === 'graph' ? walk : page.ledger).following && [common.last, 'follow'];
  return [leave, [common.inspect, 'inspect'], subagent, follow, ...own[view], [common.nextView, 'view'], more];
}
