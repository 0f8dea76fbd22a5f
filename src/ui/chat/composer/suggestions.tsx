import { CHAT } from '../commands/table.ts';
import type { ComposerInput } from './composer-input.ts';
import { UnderComposer } from './under-composer.tsx';

const SIGNS = { '/': 'commands', '@': 'files and skills', '!': 'shell', '/help': 'all keys' };

/** What stands under the chat's composer. */
export function Suggestions({ input }: { input: ComposerInput }) {
  const { lessEffort, moreEffort, ...chat } = CHAT;
  return <UnderComposer input={input} commands={Object.values(chat)} signs={SIGNS} />;
}
