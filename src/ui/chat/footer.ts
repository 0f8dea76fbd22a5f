import { type Env, shortenPath } from '../../base/paths.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { contextLeft, runningTurn } from '../../thread/model.ts';
import { rememberLast } from '../kit/remember-last.ts';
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
function fit(join: (folder: string) => string, path: string, width: number): string {
  const folder = [...safeLine(path)];
  for (let cut = 0; cut < folder.length; cut++) {
    const line = join(`${cut > 0 ? '…' : ''}${folder.slice(cut).join('')}`);
    if (textWidth(line) <= width) return line;
  }
  return truncate(join(''), width);
}

export function footerLine(state: ChatState, env: Env, width: number): string {
  const { model, effort, planning, cwd = '' } = state.thread;
  const left = contextLeft(state.thread);
  const label = stateLabel(state);
  return rememberLine([model, effort, planning, cwd, left, label, env, width], () => {
    const name = safeLine([model, effort].filter(Boolean).join(' '));
    const context = left === undefined ? '' : `${Math.round(left * 100)}% context left`;
    const join = (folder: string) =>
      [planning && paint.magenta('Plan mode'), ...[name, folder, context].map((part) => part && paint.dim(part)), label]
        .filter(Boolean)
        .join(paint.dim(' · '));
    return fit(join, shortenPath(cwd, env), width);
  });
}
