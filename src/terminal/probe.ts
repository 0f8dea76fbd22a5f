// The terminal, for a command that is not a page.

import { openSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import type { Env } from '../base/paths.ts';
import { chooseDisplay, type Display, richMediaOff } from './display.ts';
import { InputReader } from './input.ts';
import { Inquiry } from './inquiry.ts';
import { afterFirstImage } from './protocols/iterm2.ts';

/** What stdout can show. */
export async function probeStdout(env: Env): Promise<Display> {
  const worthAsking = process.stdout.isTTY && !richMediaOff(env) && env.TERM !== 'dumb';
  const display = worthAsking ? await inquire((inquiry) => inquiry.display(env)) : undefined;
  return display ?? chooseDisplay({}, env, process.stdout);
}

/** Wraps `write` so that, where the terminal asks before it shows an image, nothing follows the first until it has. */
export function awaitingPermission(display: Display, write: (bytes: string) => Promise<void>): typeof write {
  let mustAsk = display.asksPermission;
  return async (bytes) => {
    const cut = mustAsk ? afterFirstImage(bytes) : undefined;
    if (cut === undefined) return write(bytes);
    mustAsk = false;
    await write(bytes.slice(0, cut));
    await inquire((inquiry) => inquiry.roundTrip());
    await write(bytes.slice(cut));
  };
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
