import { Box, Text } from 'ink';
import type { Env } from '../../base/paths.ts';
import type { Readable } from '../../base/store.ts';
import { paint } from '../../terminal/style.ts';
import type { WindowSize } from '../../terminal/tty.ts';
import { FieldView } from '../field/field-view.tsx';
import { useStore } from '../use-store.ts';
import { ApprovalPrompt } from './approval-prompt.tsx';
import type { Chat } from './chat.ts';
import { Footer } from './footer.tsx';
import { Status } from './status.tsx';

const COMPOSER_ROWS = 10;

/** The part of the chat that takes keys. The transcript above it is painted without Ink. */
export function ChatPage({ chat, size, env }: { chat: Chat; size: Readable<WindowSize>; env: Env }) {
  const { columns, rows } = useStore(size);
  const approval = useStore(chat.approvals.shown);
  const threadId = useStore(chat.conversation.state, ({ thread }) => thread.id);
  const rule = <Text>{paint.dim('─'.repeat(columns))}</Text>;
  const maxRows = Math.max(1, Math.min(COMPOSER_ROWS, Math.floor(rows / 3)));
  return (
    <Box flexDirection="column" marginTop={1}>
      {!approval && <Status chat={chat} width={columns} />}
      {rule}
      {approval ? (
        <ApprovalPrompt approval={approval} bySubagent={approval.threadId !== threadId} width={columns} />
      ) : (
        <FieldView
          field={chat.composer}
          placeholder="Ask Codex anything · ← agents · /help"
          width={columns}
          maxRows={maxRows}
        />
      )}
      <Footer chat={chat} env={env} width={columns} />
    </Box>
  );
}
