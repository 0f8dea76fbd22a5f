import type { ChatContext } from '../context.ts';
import { choose } from '../panels/choose.ts';

/** Gives no answer when the user would rather quit. */
export function askTrust({ panels }: ChatContext, folder: string, signal: AbortSignal): Promise<boolean | undefined> {
  return choose(panels, {
    title: `Do you trust ${folder}?`,
    detail:
      "Trust lets the folder's own Codex settings, hooks and rules take effect, and they can run commands. " +
      'Codex remembers your answer.',
    choices: [
      { label: 'Yes, trust it', value: true },
      { label: 'No, but go on', description: 'Its own settings are ignored', value: false },
      { label: 'Quit', description: 'Nothing is stored', value: undefined },
    ],
    signal,
    unasked: true,
    wary: true,
  });
}
