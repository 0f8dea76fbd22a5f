import { Box, Text } from 'ink';
import type { Env } from '../../base/paths.ts';
import type { Readable } from '../../base/store.ts';
import { paint } from '../../terminal/style.ts';
import type { WindowSize } from '../../terminal/tty.ts';
import { FieldView } from '../field/field-view.tsx';
import { useStore } from '../use-store.ts';
import type { Chat } from './chat.ts';
import { Suggestions } from './composer/suggestions.tsx';
import { Footer } from './footer.tsx';
import { Status } from './status.tsx';

const COMPOSER_ROWS = 10;
const PANEL_ROWS = 16;

/** The part of the chat that takes keys. The transcript above it is painted without Ink. */
export function ChatPage({ chat, size, env }: { chat: Chat; size: Readable<WindowSize>; env: Env }) {
  const { columns, rows } = useStore(size);
  const { panel } = useStore(chat.panels.shown);
  const rule = <Text>{paint.dim('─'.repeat(columns))}</Text>;
  const maxRows = Math.max(1, Math.min(COMPOSER_ROWS, Math.floor(rows / 3)));
  return (
    <Box flexDirection="column" marginTop={1}>
      {!panel && <Status chat={chat} width={columns} />}
      {rule}
      {panel ? (
        <Text wrap="truncate">{panel.rows(columns, Math.min(PANEL_ROWS, rows - 4)).join('\n')}</Text>
      ) : (
        <FieldView
          field={chat.composer}
          placeholder="Ask Codex anything · ← agents · ? keys"
          width={columns}
          maxRows={maxRows}
        />
      )}
      {!panel && <Suggestions keys={chat.keys} width={columns} maxRows={rows - 6} />}
      <Footer chat={chat} env={env} width={columns} />
    </Box>
  );
}
