import { type Env, shortenPath } from '../../base/paths.ts';
import { count } from '../../base/text.ts';
import type { ChatFeed } from '../../bridge/host.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { contextLeft, runningTurn } from '../../thread/model.ts';
import { keyOf } from '../kit/commands.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { DOT, modelLabel } from '../kit/text-rows.ts';
import { homeEnv } from '../surface.ts';
import { CHAT } from './commands/table.ts';
import { type ChatState, isReadOnly } from './context.ts';

function stateLabel(state: ChatState): string {
  const { link, thread, signedOut, problem } = state;
  if (isReadOnly(state)) return paint.yellow('read-only');
  if (problem?.code === 'server_silent') return paint.red('no answer');
  if (link === 'offline') return paint.red('offline');
  if (link === 'connecting') return paint.dim('starting…');
  if (signedOut) return paint.yellow('signed out');
  if (thread.approvals.length > 0) return paint.yellow('needs you');
  return runningTurn(thread) ? paint.cyan('working') : paint.green('ready');
}

const rememberLine = rememberLast<string>();

/** The folder gives way first when the window is narrow, and from its start. */
function fitFolder(join: (folder: string) => string, path: string, width: number): string {
  const folder = [...safeLine(path)];
  for (let cut = 0; cut < folder.length; cut++) {
    const line = join(`${cut > 0 ? '…' : ''}${folder.slice(cut).join('')}`);
    if (textWidth(line) <= width) return line;
  }
  return truncate(join(''), width);
}

export function footerLine({ get, far }: ChatFeed, env: Env, width: number): string {
  const state = get();
  const { model, effort, planning, cwd = '' } = state.thread;
  const left = contextLeft(state.thread);
  const label = stateLabel(state);
  const others = state.waiting.length;
  return rememberLine([model, effort, planning, cwd, left, label, others, env, far, width], () => {
    const name = modelLabel(state.thread);
    const context = left === undefined ? '' : `${Math.round(left * 100)}% context left`;
    const waiting = others > 0 && paint.yellow(`${count(others, 'task')} waiting (${keyOf(CHAT.next)})`);
    const join = (folder: string) =>
      [
        planning && paint.magenta('Plan mode'),
        far && paint.cyan(safeLine(far.name)),
        ...[name, folder, context].map((part) => part && paint.dim(part)),
        label,
        waiting,
      ]
        .filter(Boolean)
        .join(DOT);
    return fitFolder(join, shortenPath(cwd, homeEnv({ far }, env)), width);
  });
}
