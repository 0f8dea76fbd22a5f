import { CodexyError } from '../base/errors.ts';
import { decodeText, readUpTo } from '../base/files.ts';
import { formatNumber } from '../base/text.ts';
import { dispatch } from '../bridge/dispatch.ts';
import type { Operation } from '../bridge/operations/operation.ts';
import { findInstallation } from '../codex/installation.ts';
import { safeText } from '../terminal/safe-text.ts';
import { MESSAGE_LIMIT } from '../thread/message.ts';
import { EXIT, reportFailure } from './report.ts';

/** The longest message in the widest characters, after a BOM. */
const MAX_STDIN_BYTES = 4 * MESSAGE_LIMIT + 3;
/** How long an operation has, after Ctrl+C, to say where things stand. */
const INTERRUPT_GRACE_MS = 2000;

interface Options {
  readonly json: boolean;
  readonly codexHome?: string;
}

const print = (text: string) => void process.stdout.write(`${text}\n`);

/** Runs an operation as a command: prints its result or its failure, and sets the exit code. */
export async function runOperation(row: Operation, given: Record<string, unknown>, { json, codexHome }: Options) {
  let signal: AbortSignal | undefined;
  try {
    const installation = await findInstallation(process.env, codexHome);
    const piped = row.stdin && given[row.stdin] === undefined && { [row.stdin]: await readStdin(row.stdin) };
    const progress = given.follow && !json ? (line: string) => print(safeText(line)) : undefined;
    signal = onInterrupt(json);
    const output = await dispatch(installation, row, { ...given, ...piped }, { signal, progress });
    print(json ? JSON.stringify(output) : safeText(row.text(output)));
    process.exitCode = row.exitCode?.(output);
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

async function readStdin(name: string): Promise<string> {
  if (process.stdin.isTTY) throw new CodexyError('usage', `No ${name} was given.`, 'Add it, or pipe it in.');
  const bytes = await readUpTo(MAX_STDIN_BYTES, process.stdin);
  if (bytes) return decodeText(bytes, 'Standard input');
  const problem = `Standard input is over the limit of ${formatNumber(MESSAGE_LIMIT)} characters.`;
  throw new CodexyError('message_too_long', problem, 'Shorten it, or save it to a file and name the file.');
}
