// How each kind of item looks in the chat. Prose is not here: it streams through Markdown.

import { count } from '../../../base/text.ts';
import { highlight } from '../../../markdown/code.ts';
import { pictureLink, pictureReason } from '../../../markdown/layout/picture-label.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { safeLine, visibleText } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { Item, ItemOf, ItemState, PlanStep, ProseKind } from '../../../thread/model.ts';
import { formatDuration } from '../../../trajectory/format.ts';
import { hang, proseRows } from '../../kit/text-rows.ts';
import { outputRows } from './output-rows.ts';
import { patchRows } from './patch-rows.ts';
import type { View } from './view.ts';

export type StillItem = Item & { kind: Exclude<Item['kind'], ProseKind> };

export const MARKS: Record<ItemState, string> = {
  running: paint.cyan('◦'),
  completed: paint.green('•'),
  failed: paint.red('✗'),
  declined: paint.yellow('✗'),
  interrupted: paint.yellow('■'),
};

const COMMAND_LINES = 8;
const PROMPT_LINES = 40;
const DIFF_ROWS = 120;
const TITLE_LIMIT = 1000;

export const callTag = (number?: number) => (number ? paint.dim(`#${number}`) : '');

/** `number` is what `/trajectory` takes to open a tool call. */
export function itemRows(item: StillItem, view: View, number?: number): string[] {
  const ending = [outcome(item), callTag(number)].filter(Boolean).join(' ');
  const running = item.state === 'running';
  const titled = (verb: string, subject = '', details: string[] = []) => [
    ...hang(
      `${MARKS[item.state]} `,
      wrapRow([paint.bold(verb), subject, ending].filter(Boolean).join(' '), view.width - 2),
    ),
    ...hang(paint.dim('  └ '), details, '    '),
  ];
  const output = (text: string) =>
    outputRows(text, view.width - 4, running ? { head: 0, tail: 5 } : { head: 4, tail: 6, call: number });
  const line = (text: string) => truncate(safeLine(text.slice(0, TITLE_LIMIT)), 3 * view.width);

  switch (item.kind) {
    case 'user':
      return promptRows(item, view);
    case 'command':
      return [...commandTitle(item, ending, view.width), ...hang(paint.dim('  └ '), output(item.output), '    ')];
    case 'patch': {
      const applied = item.state === 'completed';
      const style = { mark: MARKS[item.state], outcome: ending, call: number, maxRows: applied ? DIFF_ROWS : 0 };
      return patchRows(item.changes, view, { ...style, tense: applied ? 'done' : 'proposed' });
    }
    case 'plan':
      return titled(
        'Plan',
        line(item.explanation ?? ''),
        item.steps.flatMap((step) => stepRows(step, view.width - 4)),
      );
    case 'tool':
      return titled(
        running ? 'Calling' : 'Called',
        `${paint.cyan(line(item.name))} ${line(item.input)}`,
        output(item.output),
      );
    case 'search':
      return titled(running ? 'Searching the web' : 'Searched the web', line(item.query) && `for ${line(item.query)}`);
    case 'image': {
      const verb = item.generated ? (running ? 'Generating image' : 'Generated image') : 'Viewed image';
      if (!item.path || running) return titled(verb, item.path && view.showPath(item.path));
      const { name, reason, rows } = pictureParts(item.path, view, view.width - 2);
      return [...titled(verb, name + reason), ...hang('  ', rows)];
    }
    case 'subagent':
      return titled('Subagent', `${line(item.action.replace(/Agent$/, ''))} ${paint.dim(line(item.text))}`);
    case 'compaction':
      return titled(running ? 'Compacting the context' : 'Compacted the context');
    case 'notice':
      return noticeRows(item.level, item.text, view.width);
    case 'context':
      return [];
    case 'unknown':
      return noticeRows('info', `An item that codexy cannot show: ${item.type}`, view.width);
  }
}

const NOTICES = {
  info: { mark: '•', style: paint.dim },
  retry: { mark: '↻', style: paint.yellow },
  warning: { mark: '!', style: paint.yellow },
  error: { mark: '■', style: paint.red },
};
export type NoticeLevel = keyof typeof NOTICES;

export function noticeRows(level: NoticeLevel, text: string, width: number): string[] {
  const { mark, style } = NOTICES[level];
  return hang(`${style(mark)} `, proseRows(text.slice(0, 4 * TITLE_LIMIT), width - 2, style));
}

/** How an item ended, where that is not plain success, and how long it took, where that was recorded and is worth a look. */
function outcome(item: Item): string {
  const exitCode = item.kind === 'command' ? item.exitCode : undefined;
  const ending = {
    running: '',
    completed: exitCode === undefined ? '' : paint.dim(`exit ${exitCode}`),
    failed: paint.red(exitCode === undefined || exitCode < 0 ? (exitCode ? 'stopped' : 'failed') : `exit ${exitCode}`),
    declined: paint.yellow('declined'),
    interrupted: paint.yellow('interrupted'),
  }[item.state];
  const took = item.durationMs && item.durationMs >= 1000 ? paint.dim(formatDuration(item.durationMs)) : '';
  return [ending, took].flatMap((part) => (part ? [`${paint.dim('·')} ${part}`] : [])).join(' ');
}

function commandTitle(item: ItemOf<'command'>, ending: string, width: number): string[] {
  const verb = { running: 'Running', declined: 'Run', interrupted: 'Run' }[item.state as string] ?? 'Ran';
  const lines = item.command.trim().split('\n');
  const shown = highlight(
    visibleText(
      lines
        .slice(0, COMMAND_LINES)
        .join('\n')
        .slice(0, 2 * TITLE_LIMIT),
    ),
    'bash',
  );
  if (lines.length > COMMAND_LINES)
    shown.push(paint.dim.italic(`… ${count(lines.length - COMMAND_LINES, 'more line')}`));
  const title = `${paint.bold(verb)} ${shown.join('\n')} ${ending}`.trimEnd();
  return hang(
    `${MARKS[item.state]} `,
    title.split('\n').flatMap((line) => wrapRow(line, width - 2)),
  );
}

function promptRows({ text, images }: ItemOf<'user'>, view: View): string[] {
  const width = view.width - 2;
  const rows = proseRows(text.slice(0, PROMPT_LINES * width), width, paint.bold);
  if (rows.length > PROMPT_LINES || text.length > PROMPT_LINES * width) {
    rows.splice(
      PROMPT_LINES / 2,
      Infinity,
      paint.dim.italic(truncate(`… ${count(text.length, 'character')} in all`, width)),
    );
  }
  const pictures = images.flatMap((image) => {
    const { name, reason, rows } = pictureParts(image, view, width);
    return [...wrapRow(paint.dim(`[image${name && `: ${name}`}]`) + reason, width), ...rows];
  });
  return hang(paint.cyan.bold('› '), [...(text === '' && pictures.length > 0 ? [] : rows), ...pictures]);
}

const STEPS = {
  completed: { mark: paint.green('✓'), style: paint.dim },
  inProgress: { mark: paint.cyan('▸'), style: paint.bold },
  pending: { mark: paint.dim('○'), style: undefined },
};

function stepRows({ text, status }: PlanStep, width: number): string[] {
  const { mark, style } = STEPS[status];
  return hang(`${mark} `, proseRows(text, width - 2, style));
}

/** A picture that an item carries. `name` is its path as a link, or empty, and `reason` says why it has no `rows`. */
function pictureParts(source: string, view: View, maxColumns: number) {
  const { drawings, folder, since } = view;
  const answer = drawings.picture?.({ source }, { maxColumns, folder, since }) ?? {};
  const shown = answer === 'pending' ? {} : answer;
  return {
    name: source.startsWith('data:') ? '' : pictureLink(view.showPath(source), shown),
    reason: pictureReason(shown),
    rows: shown.drawing?.rows ?? [],
  };
}
