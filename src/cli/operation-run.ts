import { CodexyError } from '../base/errors.ts';
import { dispatch } from '../bridge/dispatch.ts';
import type { Operation } from '../bridge/operations/operation.ts';
import { findInstallation } from '../codex/installation.ts';
import { safeText } from '../terminal/safe-text.ts';
import { EXIT, reportFailure } from './report.ts';
import { isStdinWaiting, UNREAD_STDIN, withStdin } from './stdin.ts';

/** How long an operation has, after Ctrl+C, to say where things stand. */
const INTERRUPT_GRACE_MS = 2000;

interface Options {
  readonly json: boolean;
  /** Standard input is appended to the message. */
  readonly stdin: boolean;
  readonly codexHome?: string;
}

const print = (text: string) => void process.stdout.write(`${text}\n`);

/** Runs an operation as a command: prints its result or its failure, and sets the exit code. */
export async function runOperation(
  row: Operation,
  given: Record<string, unknown>,
  { json, stdin, codexHome }: Options,
) {
  let signal: AbortSignal | undefined;
  try {
    const installation = await findInstallation(process.env, codexHome);
    const piped = row.stdin && { [row.stdin]: await withStdin(given[row.stdin], stdin) };
    const progress = given.follow && !json ? (line: string) => print(safeText(line)) : undefined;
    signal = onInterrupt(json);
    const output = await dispatch(installation, row, { ...given, ...piped }, { signal, progress });
    const isDropped = row.stdin && given[row.stdin] !== undefined && !stdin && isStdinWaiting();
    if (isDropped) process.stderr.write(`codexy: warning: ${UNREAD_STDIN}\n`);
    print(json ? JSON.stringify(output) : safeText(row.text(output)));
    process.exitCode = row.exitCode?.(output, given);
  } catch (error) {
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
