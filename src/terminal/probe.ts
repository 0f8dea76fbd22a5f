import { openSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import type { Env } from '../base/paths.ts';
import { chooseDisplay, type Display, richMediaOff } from './display.ts';
import { InputReader } from './input.ts';
import { PROBE_TIMEOUT_MS, QUERIES, type Replies } from './replies.ts';

/** What stdout can show, for a command that is not a page. */
export async function probeStdout(env: Env): Promise<Display> {
  const worthAsking = process.stdout.isTTY && !richMediaOff(env) && env.TERM !== 'dumb';
  return chooseDisplay(worthAsking ? await ask() : {}, env, process.stdout);
}

/** Reads the answers from the controlling terminal, since stdin may be the document. */
async function ask(): Promise<Replies> {
  let terminal: ReadStream;
  try {
    terminal = new ReadStream(openSync('/dev/tty', 'r')).setRawMode(true);
  } catch {
    // A process with no controlling terminal can be given no answer.
    return {};
  }
  let replies: Replies = {};
  await new Promise<void>((done) => {
    setTimeout(done, PROBE_TIMEOUT_MS).unref();
    const reader = new InputReader({
      input: () => {},
      reply(reply) {
        replies = { ...replies, ...reply };
        if (reply.attributes) done();
      },
    });
    terminal.setEncoding('utf8').on('data', (chunk: string) => reader.push(chunk));
    process.stdout.write(QUERIES);
  });
  terminal.setRawMode(false).destroy();
  return replies;
}
