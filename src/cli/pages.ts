import { Bridge } from '../bridge/bridge.ts';
import { needTerminal } from '../terminal/tty.ts';
import { runningTurn, type Thread } from '../thread/model.ts';
import { Window } from './window.ts';

export interface PageFlags {
  readonly codexHome?: string;
  readonly model?: string;
  readonly cd?: string;
}

export const NO_TERMINAL =
  'Run it in one, or use `codexy render` to show Markdown and `codexy threads` to list threads.';

export async function chat(prompt: string | undefined, flags: PageFlags): Promise<void> {
  const { bridge, options } = await prepare(flags);
  const conversation = bridge.startConversation(options);
  await sayHowToReturn(await new Window(bridge, { ...options, prompt }).run(conversation), flags);
}

export async function resume(reference: string, prompt: string | undefined, flags: PageFlags): Promise<void> {
  const { bridge, options } = await prepare(flags);
  const conversation = bridge.resumeConversation(await bridge.threadIdOf(reference), options);
  await sayHowToReturn(await new Window(bridge, { ...options, prompt }).run(conversation), flags);
}

export async function agents(flags: PageFlags): Promise<void> {
  const { bridge, options } = await prepare(flags);
  await sayHowToReturn(await new Window(bridge, options).run(), flags);
}

/** With no reference, the user picks a thread. */
export async function showTrajectory(bridge: Bridge, reference: string | undefined): Promise<void> {
  const { openTrajectory } = await import('../bridge/trajectory/source.ts');
  // A wrong reference is the more useful thing to hear of, so it is checked first.
  const source = reference === undefined ? undefined : await openTrajectory(bridge, reference);
  try {
    needTerminal(process.env, 'Run it in one, or name a thread and add --json, --web or --html OUT.');
  } catch (error) {
    source?.close();
    throw error;
  }
  await new Window(bridge, {}).inspect(source);
}

async function prepare(flags: PageFlags) {
  needTerminal(process.env, NO_TERMINAL);
  const bridge = await Bridge.open(flags);
  return { bridge, options: { cwd: flags.cd && bridge.folder(flags.cd), model: flags.model } };
}

async function sayHowToReturn(thread: Thread | undefined, { codexHome }: PageFlags): Promise<void> {
  if (!thread?.id || thread.turns.length === 0) return;
  const { join } = await import('shlex');
  const command = join(['codexy', 'resume', thread.id, ...(codexHome ? ['--codex-home', codexHome] : [])]);
  process.stdout.write(`\n${runningTurn(thread) ? 'The task is still running. ' : ''}To come back:\n  ${command}\n`);
}
