import { CodexyError } from '../base/errors.ts';
import { settingsPath } from '../base/settings.ts';
import { openHost } from '../bridge/dispatch.ts';
import { findInstallation } from '../codex/installation.ts';
import { needTerminal } from '../terminal/tty.ts';
import { type ChatState, workingTurn } from '../ui/chat/context.ts';
import { type Start, Window } from '../ui/window.ts';
import type { PageFlags } from './chat-flags.ts';
import { folderOf, imagesOf, remoteOf, settingsOf } from './flag-settings.ts';

const NO_TERMINAL = 'Run it in one, or use `codexy render` to show Markdown and `codexy threads` to list threads.';
const DEMO_NOTICE =
  "Demo: the model's words are scripted and no account is used. The engine, the commands and the math are real, " +
  'in a throw-away folder that is removed when you quit. Left opens the agents page, where other tasks are running.';

export async function openPage(start: 'new' | 'agents', flags: PageFlags, prompt?: string): Promise<void> {
  const { host, options } = await prepare(flags);
  await sayHowToReturn(await new Window(host, { ...options, prompt }).run(start), flags);
}

/** `words` are the thread and a prompt, or with `last` only the prompt. */
export async function openStored(
  verb: Start['verb'],
  words: (string | undefined)[],
  flags: PageFlags & { last?: boolean; all?: boolean },
): Promise<void> {
  const [thread, prompt, extra] = flags.last ? [undefined, ...words] : words;
  if (extra !== undefined)
    throw new CodexyError('usage', '--last and a thread both say which to open.', 'Give one of them.');
  if (flags.worktree) throw new CodexyError('usage', 'Only a new thread can get a worktree.', 'Leave --worktree out.');
  const { host, options } = await prepare(flags);
  let threadId = thread === undefined ? undefined : await host.call('findThread', { thread });
  if (flags.last) threadId = await host.call('latestThread', { folder: flags.all ? undefined : options.folder });
  await sayHowToReturn(await new Window(host, { ...options, prompt }).run({ verb, threadId, all: flags.all }), flags);
}

/** With no thread, the user picks one. */
export async function openReview(thread: string | undefined, flags: PageFlags): Promise<void> {
  const { host, options } = await prepare(flags);
  const threadId = thread === undefined ? undefined : await host.call('findThread', { thread });
  await sayHowToReturn(await new Window(host, options).run({ verb: 'review', threadId }), flags);
}

/** With no thread, the user picks one. */
export async function showTrajectory(thread: string | undefined, codexHome?: string): Promise<void> {
  needTerminal(process.env, 'Run it in one, or add --json, --web, --html OUT or --trace OUT.');
  const { host, options } = await prepare({ codexHome });
  const feed = thread === undefined ? undefined : await host.watch('trajectory', { thread });
  await new Window(host, options).inspect(feed);
}

export async function demo(): Promise<void> {
  needTerminal(process.env, NO_TERMINAL);
  const [{ openDemo }, { DEMO_PROMPT }] = await Promise.all([
    import('../setup/demo.ts'),
    import('../setup/demo-script.ts'),
  ]);
  const { installation, project, close } = await openDemo(process.env);
  const options = { env: installation.env, folder: project, prompt: DEMO_PROMPT, notice: DEMO_NOTICE };
  await new Window(openHost(installation), options).run('new').finally(close);
}

async function prepare(flags: PageFlags) {
  const installation = {
    ...(await findInstallation(process.env, flags.codexHome)),
    remote: remoteOf(flags, process.env),
  };
  const {
    env,
    settings: { keys, notifications, transcript, editor, redrawOnResize },
  } = installation;
  const host = openHost(installation);
  if (keys) (await import('../ui/keys.ts')).rebind(keys, settingsPath(env));
  const settings = await settingsOf(flags, installation);
  const options = {
    env,
    notifications,
    transcript,
    editor,
    redrawOnResize,
    worktree: flags.worktree,
    settings,
    folder: folderOf(installation, flags.cd),
    images: imagesOf(flags, host, env),
  };
  needTerminal(process.env, NO_TERMINAL);
  return { host, options };
}

async function sayHowToReturn(last: ChatState | undefined, flags: PageFlags): Promise<void> {
  if (!last?.thread.id || last.thread.turns.length === 0) return;
  const { join } = await import('shlex');
  const where = {
    '--codex-home': flags.codexHome,
    '--remote': flags.remote,
    '--remote-auth-token-env': flags.remoteAuthTokenEnv,
  };
  const kept = Object.entries(where).flatMap(([flag, value]) => (value ? [flag, value] : []));
  const command = join(['codexy', 'resume', last.thread.id, ...kept]);
  process.stdout.write(`\n${workingTurn(last) ? 'The task is still running. ' : ''}To come back:\n  ${command}\n`);
}
