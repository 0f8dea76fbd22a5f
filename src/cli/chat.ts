import manifest from '../../package.json' with { type: 'json' };
import type { Env } from '../base/paths.ts';
import { Bridge } from '../bridge/bridge.ts';
import type { Conversation } from '../bridge/conversation.ts';
import { paint } from '../terminal/style.ts';
import { needTerminal, Tty } from '../terminal/tty.ts';
import { runningTurn, type Thread } from '../thread/model.ts';

export interface ChatFlags {
  readonly codexHome?: string;
  readonly model?: string;
  readonly cd?: string;
}

export const NO_TERMINAL =
  'Run it in one, or use `codexy render` to show Markdown and `codexy threads` to list threads.';

export async function chat(prompt: string | undefined, flags: ChatFlags): Promise<void> {
  needTerminal(process.env, NO_TERMINAL);
  const bridge = await Bridge.open(flags);
  const conversation = bridge.startConversation({ cwd: flags.cd, model: flags.model });
  await sayHowToReturn(await showChat(conversation, process.env, { prompt }), flags);
}

export async function resume(reference: string, prompt: string | undefined, flags: ChatFlags): Promise<void> {
  needTerminal(process.env, NO_TERMINAL);
  const bridge = await Bridge.open(flags);
  const conversation = bridge.resumeConversation(await bridge.threadIdOf(reference));
  await sayHowToReturn(await showChat(conversation, process.env, { prompt }), flags);
}

/** Takes the terminal and starts connecting before the page's code is loaded, so that the three overlap. */
export async function showChat(
  conversation: Conversation,
  env: Env,
  options: { prompt?: string; notice?: string },
): Promise<Thread> {
  const tty = new Tty(env);
  // The page shows why this failed, and can try again.
  conversation.connect().catch(() => {});
  const [{ runChat }, { LiveDrawings }, { proseRows }] = await Promise.all([
    import('../ui/chat/run-chat.tsx'),
    import('../ui/live-drawings.ts'),
    import('../ui/text-rows.ts'),
  ]);
  const drawings = new LiveDrawings(tty, env);
  const heading = (width: number) => [
    `${paint.bold('Codex Y')} ${paint.dim(manifest.version)}`,
    ...(options.notice ? proseRows(options.notice, width, paint.yellow) : []),
  ];
  try {
    return await runChat({ tty, drawings, env, conversation, heading, prompt: options.prompt });
  } finally {
    conversation.close();
    await Promise.all([tty.close(), drawings.close()]);
  }
}

async function sayHowToReturn(thread: Thread, { codexHome }: ChatFlags): Promise<void> {
  if (!thread.id || thread.turns.length === 0) return;
  const { join } = await import('shlex');
  const command = join(['codexy', 'resume', thread.id, ...(codexHome ? ['--codex-home', codexHome] : [])]);
  process.stdout.write(`\n${runningTurn(thread) ? 'The task is still running. ' : ''}To come back:\n  ${command}\n`);
}
