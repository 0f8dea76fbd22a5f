// Node writes to a terminal in one blocking call, during which no signal is handled and no timer saves a draft.
import { writeSync } from 'node:fs';
import type { WriteStream } from 'node:tty';
import { codeOf } from '../base/errors.ts';

/** A terminal that takes no byte for this long is blocked: nobody reads it, or flow control has stopped it. */
const PATIENCE_MS = 500;
const RETRY = { everyMs: 50, patienceMs: 2 };
const PAUSE = { firstMs: 0.05, longestMs: 8 };

type Output = WriteStream & { readonly fd: number; readonly _handle?: { setBlocking(isBlocking: boolean): void } };

/**
 * Writes stay synchronous while the terminal takes them, so a slow one still paces the frames. For a blocked one they wait
 * in the stream, in order, and keep the process alive only until `ending`.
 */
export function outlastBlocking(stream: Output, ending: AbortSignal): void {
  if (!stream.isTTY) return;
  stream._writev = undefined;
  stream._write = (chunk, encoding, done) => {
    const write = (bytes: Buffer, patienceMs: number) => {
      let rest: Buffer;
      try {
        rest = writeWhileTaken(stream, bytes, patienceMs);
      } catch (error) {
        return done(error as Error);
      }
      if (rest.length === 0) return done();
      const retry = setTimeout(write, RETRY.everyMs, rest, RETRY.patienceMs);
      if (ending.aborted) retry.unref();
    };
    write(typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk, PATIENCE_MS);
  };
}

/** Gives what is left. */
function writeWhileTaken({ fd, _handle }: Output, bytes: Buffer, patienceMs: number): Buffer {
  let [written, waitedMs] = [0, 0];
  // Only for this moment, since an editor or the shell may share the descriptor.
  _handle?.setBlocking(false);
  try {
    while (written < bytes.length && waitedMs < patienceMs) {
      try {
        written += writeSync(fd, bytes, written);
        waitedMs = 0;
      } catch (error) {
        if (codeOf(error) !== 'EAGAIN') throw error;
        const pauseMs = Math.min(PAUSE.firstMs + waitedMs / 2, PAUSE.longestMs);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
        waitedMs += pauseMs;
      }
    }
  } finally {
    _handle?.setBlocking(true);
  }
  return bytes.subarray(written);
}
