import { Text } from 'ink';
import { type Env, shortenPath } from '../../base/paths.ts';
import type { ConversationState } from '../../bridge/live/connection.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { contextLeft, runningTurn } from '../../thread/model.ts';
import { rememberLast } from '../remember-last.ts';
import { useStore } from '../use-store.ts';
import type { Chat } from './chat.ts';
import { isReadOnly } from './threads/access-rows.ts';

function stateLabel({ link, thread, signedOut, problem }: ConversationState): string {
  if (isReadOnly(problem)) return paint.yellow('read-only');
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

function footerLine(state: ConversationState, env: Env, width: number): string {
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

export function Footer({ chat, env, width }: { chat: Chat; env: Env; width: number }) {
  const hint = useStore(chat.state, (state) => state.hint);
  const line = useStore(chat.conversation.state, (state) => footerLine(state, env, width - 2));
  return <Text wrap="truncate">{`  ${hint ? paint.yellow(hint) : line}`}</Text>;
}
