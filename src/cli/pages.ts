import { CodexyError } from '../base/errors.ts';
import { settingsPath } from '../base/settings.ts';
import { openHost } from '../bridge/dispatch.ts';
import { chooseHost, farHosts } from '../bridge/far/choose-host.ts';
import type { Host } from '../bridge/host.ts';
import { defaultHome } from '../codex/installation.ts';
import { needTerminal } from '../terminal/tty.ts';
import { type ChatState, workingTurn } from '../ui/chat/context.ts';
import { type Start, Window } from '../ui/window.ts';
import type { PageFlags } from './chat-flags.ts';
import { folderOf, imagesOf, remoteOf, settingsOf } from './flag-settings.ts';

const NO_TERMINAL = 'Run it in one, or use `codexy render` to show Markdown and `codexy threads` to list threads.';
const DEMO_NOTICE =
  "Demo: the model's words are scripted and no account is used. The engine, the commands and the math are real, " +
  'in a throw-away folder that is removed when you quit. Left opens the agents page, where other tasks are running.';

export const openPage = (start: 'new' | 'agents', flags: PageFlags, prompt?: string) =>
  inWindow(flags, prompt, (open) => open().run(start));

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
  await inWindow(flags, prompt, async (open, host, folder) => {
    let threadId = thread === undefined ? undefined : await host.call('findThread', { thread });
    if (flags.last) threadId = await host.call('latestThread', { folder: flags.all ? undefined : folder });
    return open().run({ verb, threadId, all: flags.all });
  });
}

/** With no thread, the user picks one. */
export const openReview = (thread: string | undefined, flags: PageFlags) =>
  inWindow(flags, undefined, async (open, host) => {
    const threadId = thread === undefined ? undefined : await host.call('findThread', { thread });
    return open().run({ verb: 'review', threadId });
  });

/** With no thread, the user picks one. */
export async function showTrajectory(thread: string | undefined, { codexHome, host }: PageFlags): Promise<void> {
  needTerminal(process.env, 'Run it in one, or add --json, --web, --html OUT or --trace OUT.');
  await inWindow({ codexHome, host }, undefined, async (open, chosen) => {
    const feed = thread === undefined ? undefined : await chosen.watch('trajectory', { thread });
    return void (await open().inspect(feed));
  });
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

/** `show` opens the window once nothing can be refused any more, and gives the last chat. */
async function inWindow(
  flags: PageFlags,
  prompt: string | undefined,
  show: (open: () => Window, host: Host, folder: string) => Promise<ChatState | undefined>,
): Promise<void> {
  const { env, stdin } = process;
  const remote = remoteOf(flags, env);
  const choice = { host: flags.host, codexHome: flags.codexHome, remote, reconnects: true, mayAsk: stdin.isTTY };
  const { host, settings, installation, close } = await chooseHost(env, choice);
  try {
    const { keys, notifications, transcript, editor, redrawOnResize } = settings;
    if (keys) (await import('../ui/keys.ts')).rebind(keys, settingsPath(env));
    const options = {
      ...{
        env,
        prompt,
        notifications,
        transcript,
        editor,
        redrawOnResize,
        worktree: flags.worktree,
        early: flags.early,
      },
      settings: await settingsOf(flags, host, installation ?? { home: defaultHome(env), env, settings }),
      folder: await folderOf(host, flags.cd),
      images: imagesOf(flags, host, env),
      otherHosts: host.far ? undefined : () => farHosts(settings, env, true),
    };
    needTerminal(env, NO_TERMINAL);
    let window: Window | undefined;
    const open = () => {
      window = new Window(host, options);
      return window;
    };
    const last = await show(open, host, options.folder);
    const far = window?.host.far;
    await sayHowToReturn(last, far ? { host: far.name } : flags);
  } finally {
    close();
  }
}

async function sayHowToReturn(last: ChatState | undefined, flags: PageFlags): Promise<void> {
  if (!last?.thread.id || last.thread.turns.length === 0) return;
  const { join } = await import('shlex');
  const where = {
    '--host': flags.host,
    '--codex-home': flags.codexHome,
    '--remote': flags.remote,
    '--remote-auth-token-env': flags.remoteAuthTokenEnv,
  };
  const kept = Object.entries(where).flatMap(([flag, value]) => (value ? [flag, value] : []));
  const command = join(['codexy', 'resume', last.thread.id, ...kept]);
  process.stdout.write(`\n${workingTurn(last) ? 'The task is still running. ' : ''}To come back:\n  ${command}\n`);
}
