// The terminal, for a command that is not a page.

import { openSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import type { Env } from '../base/paths.ts';
import { chooseDisplay, type Display, richMediaOff } from './display.ts';
import { askPermission, DIALOG_HINT } from './image-permission.ts';
import { InputReader } from './input.ts';
import { Inquiry } from './inquiry.ts';
import { THEME_QUERY } from './replies.ts';

export type Probed = Display & { readonly reportsTheme?: boolean };

/** Wrapping is on again within the same write, since a signal may end the process during any wait. */
const writeUnwrapped = (bytes: string) => process.stdout.write(`\x1b[?7l${bytes}\x1b[?7h`);

/** What stdout can show. With `wantsImages`, a terminal that asks its user about them does so now. */
export async function probeStdout(env: Env, wantsImages = false): Promise<Probed> {
  const worthAsking = process.stdout.isTTY && !richMediaOff(env) && env.TERM !== 'dumb';
  const ask = async (inquiry: Inquiry) => {
    const display = await inquiry.display(env);
    if (!display.asksPermission || !wantsImages) return display;
    const { reportsTheme } = await inquiry.ask(THEME_QUERY);
    writeUnwrapped(`${DIALOG_HINT}\n`);
    const imageRefusal = await askPermission(inquiry, (bytes) => writeUnwrapped(`${bytes}\r\x1b[2K`));
    process.stdout.write('\x1b[A\x1b[2K');
    inquiry.hear({ imageRefusal });
    return { ...(await inquiry.conclude(env)), reportsTheme };
  };
  return (worthAsking ? await inquire(ask) : undefined) ?? chooseDisplay({}, env, process.stdout);
}

/** Reads the answers from the controlling terminal, since stdin may be the document. */
async function inquire<Result>(ask: (inquiry: Inquiry) => Promise<Result>): Promise<Result | undefined> {
  let terminal: ReadStream;
  try {
    terminal = new ReadStream(openSync('/dev/tty', 'r')).setRawMode(true);
  } catch {
    // A process with no controlling terminal can be given no answer.
    return undefined;
  }
  const inquiry = new Inquiry();
  const reader = new InputReader({
    // In raw mode, Ctrl+C is only a key.
    input: (input) => input.kind === 'key' && input.name === 'ctrl+c' && process.kill(process.pid, 'SIGINT'),
    reply: (reply) => inquiry.hear(reply),
  });
  terminal.setEncoding('utf8').on('data', (chunk: string) => reader.push(chunk));
  try {
    return await ask(inquiry);
  } finally {
    terminal.setRawMode(false).destroy();
  }
}
