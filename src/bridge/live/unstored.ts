import { firstCharacters, oneLine } from '../../base/text.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import { runningTurn, type Thread, type Turn } from '../../thread/model.ts';

const QUOTED = 60;

const messagesOf = (turn: Turn | undefined) => turn?.items.filter((item) => item.kind === 'user') ?? [];

/**
 * Codex announces a message a moment before it writes it, so a server that is killed in between loses it. Gives a
 * warning for each message of the turn that was running in `seen` and that the `stored` turns lack.
 */
export function warnOfUnstored(seen: Thread, stored: readonly Turn[]): ThreadEvent[] {
  const cut = runningTurn(seen);
  const kept = stored.find(({ id }) => id === cut?.id);
  const latest = stored.at(-1);
  // The stored turns are only the latest, and those of another program may have pushed this one out.
  if (!kept && latest && !seen.turns.some(({ id }) => id === latest.id)) return [];
  const isKept = ({ clientId, text }: ReturnType<typeof messagesOf>[number]) =>
    messagesOf(kept).some((other) => (other.clientId ? other.clientId === clientId : other.text === text));
  return messagesOf(cut)
    .filter((message) => message.clientId && !isKept(message))
    .map(({ text }) => {
      const line = oneLine(text);
      const start = firstCharacters(line, QUOTED);
      const quote = start === line ? line : `${start}…`;
      return { type: 'warning', text: `The server stopped before Codex stored the message “${quote}”. Send it again.` };
    });
}
