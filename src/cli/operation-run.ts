import { CodexyError } from '../base/errors.ts';
import type { Fields } from '../base/fields.ts';
import { withHost } from '../bridge/far/choose-host.ts';
import type { AnyHost } from '../bridge/host.ts';
import type { Operation } from '../bridge/operations/operation.ts';
import { safeLine, safeText } from '../terminal/safe-text.ts';
import { EXIT, reportFailure } from './report.ts';
import { isStdinWaiting, UNREAD_STDIN, withStdin } from './stdin.ts';
import { writeOut } from './stdout.ts';

/** How long an operation has, after Ctrl+C, to say where things stand. */
const INTERRUPT_GRACE_MS = 2000;

interface Options {
  readonly json: boolean;
  /** Standard input is appended to the message. */
  readonly stdin: boolean;
  readonly codexHome?: string;
  readonly host?: string;
}

const print = (text: string) => void process.stdout.write(`${text}\n`);

let isPassingShown = false;

/** One line of progress, which the next replaces. Wrapping is off for it, so that it stays one row. */
function showPassing(line: string): void {
  if (line || isPassingShown) process.stderr.write(`\r\x1b[K\x1b[?7l${safeLine(line.slice(0, 400))}\x1b[?7h`);
  isPassingShown = line !== '';
}

/** Runs an operation as a command: prints its result or its failure, and sets the exit code. */
export async function runOperation(
  name: string,
  row: Operation,
  given: Record<string, unknown>,
  { json, stdin, ...choice }: Options,
) {
  let signal = undefined as AbortSignal | undefined;
  const passing = process.stderr.isTTY && !json && !row.streams && !given.follow ? showPassing : undefined;
  try {
    const piped = row.stdin && { [row.stdin]: await withStdin(given[row.stdin], stdin) };
    const progress = given.follow && !json ? (line: string) => print(safeText(line)) : passing;
    const write = row.streams && !json ? (text: string) => writeOut(safeText(text)) : undefined;
    const output = await withHost(process.env, { ...choice, mayAsk: process.stderr.isTTY }, (host) => {
      signal = onInterrupt(json);
      return (host as unknown as AnyHost).call(
        name,
        { ...given, ...piped },
        { signal, progress, write },
      ) as Promise<Fields>;
    });
    passing?.('');
    const isDropped = row.stdin && given[row.stdin] !== undefined && !stdin && isStdinWaiting();
    if (isDropped) process.stderr.write(`codexy: warning: ${UNREAD_STDIN}\n`);
    const text = json ? JSON.stringify(output) : safeText(row.text(output));
    // What is left to say after a streamed document is no part of it.
    if (!write) print(text);
    else if (text) process.stderr.write(`${text}\n`);
    process.exitCode = row.exitCode?.(output, given);
  } catch (error) {
    passing?.('');
    const isBareAbort = signal?.aborted && !(error instanceof CodexyError);
    reportFailure(isBareAbort ? signal?.reason : error, json, row.failureExitCode);
  }
  if (signal?.aborted) process.exitCode = EXIT.interrupted;
}

/** The first Ctrl+C ends the wait, and the second the process. */
function onInterrupt(json: boolean): AbortSignal {
  const controller = new AbortController();
  process.once('SIGINT', () => {
    controller.abort(new CodexyError('interrupted', 'Interrupted.', 'A turn that was started goes on.'));
    setTimeout(() => {
      if (process.exitCode === EXIT.interrupted) return;
      reportFailure(controller.signal.reason, json, EXIT.interrupted);
      process.exit();
    }, INTERRUPT_GRACE_MS).unref();
  });
  return controller.signal;
}
