import { CodexyError } from '../base/errors.ts';
import { Bridge } from '../bridge/bridge.ts';
import { needTerminal } from '../terminal/tty.ts';
import { runningTurn, type Thread } from '../thread/model.ts';
import type { PageFlags } from './chat-flags.ts';
import { imagesOf, remoteOf, settingsOf } from './flag-settings.ts';
import { type Start, Window } from './window.ts';

export const NO_TERMINAL =
  'Run it in one, or use `codexy render` to show Markdown and `codexy threads` to list threads.';

export async function chat(prompt: string | undefined, flags: PageFlags): Promise<void> {
  const { bridge, options } = await prepare(flags);
  const conversation = bridge.startConversation(options.settings);
  await sayHowToReturn(await new Window(bridge, { ...options, prompt }).run(conversation), flags);
}

/** `words` are the thread and a prompt, or with `last` only the prompt. */
export async function openStored(
  verb: Start['verb'],
  words: (string | undefined)[],
  flags: PageFlags & { last?: boolean; all?: boolean },
): Promise<void> {
  const [reference, prompt, extra] = flags.last ? [undefined, ...words] : words;
  if (extra !== undefined)
    throw new CodexyError('usage', '--last and a thread both say which to open.', 'Give one of them.');
  const { bridge, options } = await prepare(flags);
  let threadId = reference === undefined ? undefined : await bridge.threadIdOf(reference);
  if (flags.last) {
    const { latestThread } = await import('../bridge/threads/latest.ts');
    threadId = latestThread(bridge.installation, flags.all ? undefined : bridge.folder(flags.cd));
  }
  const window = new Window(bridge, { ...options, prompt });
  await sayHowToReturn(await window.run(undefined, { verb, threadId, all: flags.all }), flags);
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
  const bridge = await Bridge.open({ codexHome: flags.codexHome, remote: remoteOf(flags, process.env) });
  const options = { settings: await settingsOf(flags, bridge), images: imagesOf(flags, bridge) };
  needTerminal(process.env, NO_TERMINAL);
  return { bridge, options };
}

async function sayHowToReturn(thread: Thread | undefined, flags: PageFlags): Promise<void> {
  if (!thread?.id || thread.turns.length === 0) return;
  const { join } = await import('shlex');
  const where = {
    '--codex-home': flags.codexHome,
    '--remote': flags.remote,
    '--remote-auth-token-env': flags.remoteAuthTokenEnv,
  };
  const kept = Object.entries(where).flatMap(([flag, value]) => (value ? [flag, value] : []));
  const command = join(['codexy', 'resume', thread.id, ...kept]);
  process.stdout.write(`\n${runningTurn(thread) ? 'The task is still running. ' : ''}To come back:\n  ${command}\n`);
}
