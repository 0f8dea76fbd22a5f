// How each kind of item looks in the chat. Prose is not here: it streams through Markdown.

import { count, formatSeconds } from '../../../base/text.ts';
import { pictureLink, pictureReason } from '../../../markdown/layout/picture-label.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { TURN_START } from '../../../terminal/row-marks.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { tintedRow } from '../../../terminal/tints.ts';
import { textWidth, truncate } from '../../../terminal/width.ts';
import { type Item, type ItemOf, isUnannounced, type ProseKind } from '../../../thread/model.ts';
import { hang, proseRows, shortLine } from '../../kit/text-rows.ts';
import { detailRows, endingOf, MARKS } from './call-rows.ts';
import { commandRows } from './command-rows.ts';
import { failureRows, outputRows } from './output-rows.ts';
import { patchRows } from './patch-rows.ts';
import { planRows } from './plan-rows.ts';
import type { View } from './view.ts';

export type StillItem = Item & { kind: Exclude<Item['kind'], ProseKind> };

const PROMPT_LINES = 40;
const TITLE_LIMIT = 1000;
/** The tools of a code-mode model: one runs its JavaScript, and the other waits for that. */
const CELLS = new Set(['exec', 'wait']);

/** `number` is what `/trajectory` takes to open a tool call. */
export function itemRows(item: StillItem, view: View, number?: number): string[] {
  const running = item.state === 'running';
  const ending = endingOf(item, number);
  const titled = (verb: string, subject = '', details: string[] = []) => {
    const room = view.isFull ? 3 * view.width : Math.max(20, view.width - 4 - textWidth(verb + ending));
    const title = [paint.bold(verb), truncate(subject, room), ending].filter(Boolean).join(' ');
    return [...hang(`${MARKS[item.state]} `, wrapRow(title, view.width - 2)), ...detailRows(details)];
  };
  const line = (text: string) => safeLine(text.slice(0, TITLE_LIMIT));

  switch (item.kind) {
    case 'user':
      return promptRows(item, view);
    case 'command':
      return commandRows(item, view, number);
    case 'patch':
      return patchRows(item, view, number);
    case 'plan':
      return planRows(item, view.width);
    case 'tool': {
      if (item.waitMs !== undefined) {
        // A message ends a sleep early, so what it asked for is not how long it took.
        return running ? titled('Waiting', formatSeconds(Math.ceil(item.waitMs / 1000))) : titled('Waited');
      }
      const details = resultRows(item, view, number);
      if (CELLS.has(item.name))
        return titled(
          running ? 'Running a script' : 'Ran a script',
          item.name === 'exec' ? paint.dim(line(item.input)) : '',
          details,
        );
      return titled(
        running ? 'Calling' : 'Called',
        `${paint.cyan(line(item.name))} ${line(item.input)}`.trimEnd(),
        details,
      );
    }
    case 'search':
      return titled(running ? 'Searching the web' : 'Searched the web', line(item.query) && `for ${line(item.query)}`);
    case 'image': {
      const verb = item.generated ? (running ? 'Generating image' : 'Generated image') : 'Viewed image';
      if (!item.path || running) return titled(verb, item.path && view.showPath(item.path));
      const { name, reason, rows } = pictureParts(item.path, view, view.width - 2);
      const title = [paint.bold(verb), name + reason, ending].filter(Boolean).join(' ');
      return [...hang(`${MARKS[item.state]} `, wrapRow(title, view.width - 2)), ...hang('  ', rows)];
    }
    case 'subagent': {
      const why =
        item.state === 'failed' && isUnannounced(item)
          ? failureRows(item.call?.output ?? '', view.width - 4, view, number)
          : [];
      return titled(
        'Subagent',
        `${line(item.action.replace(/Agent$/, ''))} ${paint.dim(line(item.text))}`.trimEnd(),
        why,
      );
    }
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

/** An output with no input was handed in, as a message from another thread is, and is all that there is to read. */
function resultRows({ state, input, output, progress }: ItemOf<'tool'>, view: View, call?: number): string[] {
  const width = view.width - 4;
  if (state === 'running') return progress ? [paint.dim(truncate(shortLine(progress), width))] : [];
  if (view.isFull || !input) return outputRows(output, width, { head: 4, tail: 6, call });
  if (state === 'failed') return failureRows(output, width, view, call);
  return output.trim() ? [paint.dim(truncate(shortLine(output.trimStart()), width))] : [];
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

function promptRows({ text, images }: ItemOf<'user'>, view: View): string[] {
  const width = view.width - 2;
  const rows = proseRows(text.slice(0, PROMPT_LINES * width).trimEnd(), width, paint.bold);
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
  const said = text === '' && pictures.length > 0 ? [] : rows;
  return hang(TURN_START + paint.cyan.bold('› '), [...said, ...pictures]).map((row, at) =>
    at < Math.max(1, said.length) ? tintedRow('band', row, view.width) : row,
  );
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
