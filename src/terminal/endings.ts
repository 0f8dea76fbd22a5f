// The ways in which a process ends while a page has the terminal.
import { constants } from 'node:os';
import { outlastBlocking } from './blocked-output.ts';
import { safeText } from './safe-text.ts';
import { FATAL_SIGNALS } from './signals.ts';

/** How long a page may take to tidy up after a signal. */
const CLEAN_UP_MS = 8000;

interface Owner {
  /** Restores the terminal's modes. */
  release(): void;
  isLent(): boolean;
}

/** Has the terminal released on any exit. The signal aborts when the page should end, with the exit code already set. */
export function watchEndings({ release, isLent }: Owner): AbortSignal {
  process.on('exit', release);
  process.on('uncaughtException', (error) => crash(error, release));
  const ending = new AbortController();
  const end = (signal: (typeof FATAL_SIGNALS)[number]) => {
    // The keys that send these were meant for the program that has the terminal.
    if (isLent() && (signal === 'SIGINT' || signal === 'SIGQUIT')) return;
    process.exitCode = 128 + constants.signals[signal];
    setTimeout(() => process.exit(), CLEAN_UP_MS).unref();
    ending.abort();
  };
  for (const signal of FATAL_SIGNALS) process.on(signal, end);
  for (const stream of [process.stdout, process.stderr]) outlastBlocking(stream, ending.signal);
  // Either stream fails only when the terminal is gone.
  for (const stream of [process.stdin, process.stdout]) stream.on('error', () => end('SIGHUP'));
  return ending.signal;
}

/** Node's own report would quote a line of the bundle. Drafts are saved by the listeners of `exit`. */
function crash(error: unknown, release: () => void): never {
  try {
    release();
    const report = safeText(error instanceof Error ? (error.stack ?? error.message) : String(error));
    process.stderr.write(`codexy stopped on a fault of its own. Your tasks keep running.\n${report}\n`);
  } finally {
    process.exit(1);
  }
}
