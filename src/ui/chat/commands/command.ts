import type { ChatContext } from '../context.ts';

export interface SlashCommand {
  readonly name: string;
  readonly help: string;
  /** Its argument is a draft, with images. Any other command gets their paths. */
  readonly takesImages?: boolean;
  run(chat: ChatContext, argument: string): unknown;
}

/** The command that a draft calls. A draft that only starts with a slash, such as a path, is a message. */
export function parseCommand(draft: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(draft.trimEnd()) ?? [];
  return name ? { name, argument } : undefined;
}
