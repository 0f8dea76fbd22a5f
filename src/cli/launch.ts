// Runs the bundled program, with the bytecode that an earlier run has left. A new chat takes keys before that loads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { EarlyComposer } from '../terminal/early-composer.ts';

/** Set by the build. The name holds a hash of the contents. */
declare const PROGRAM_FILE: string;

/** The commonest ways to open an empty chat. Any other line has to be parsed before anything is shown. */
const EMPTY_CHAT = /^(\0(--yolo|--search|(-[mCsacp]|--model|--cd|--sandbox|--profile)\0[^\0]*))*$/;

const isEmptyChat = EMPTY_CHAT.test(['', ...process.argv.slice(2)].join('\0'));
const canShow = isEmptyChat && process.stdout.isTTY && process.stdin.isTTY && process.env.TERM !== 'dumb';
const early = canShow ? new EarlyComposer() : undefined;

/**
 * Node 20 optimizes a function after so little use that compiling took a quarter of a streamed answer's CPU. Bytecode,
 * ours and Node's own, fits only the usual budget, so the higher one holds from after the start until the code is saved.
 */
const BUDGET = { usual: 66 * 1024, higher: 1_000_000, afterMs: 500 };

function optimizeAfter(budget: number): void {
  if (!process.version.startsWith('v20.')) return;
  process.getBuiltinModule('node:v8').setFlagsFromString(`--interrupt-budget=${budget}`);
}

void import('../base/code-cache.ts').then(({ readCode, saveCode }) => {
  const filename = join(__dirname, PROGRAM_FILE);
  const cachedData = readCode(process.env, PROGRAM_FILE);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  const knownBytes = script.cachedDataRejected ? 0 : (cachedData?.length ?? 0);

  if (process.stdout.isTTY) setTimeout(optimizeAfter, BUDGET.afterMs, BUDGET.higher).unref();
  // Saving takes a moment, which only a person at a terminal can spare. By then the page has saved its draft.
  process.once('beforeExit', () => {
    if (!process.stdout.isTTY) return;
    optimizeAfter(BUDGET.usual);
    const code = script.createCachedData();
    // V8 compiles a function when it first runs, so the code grows as more of the program is used.
    if (code.length > knownBytes * 1.05) saveCode(process.env, PROGRAM_FILE, code);
  });

  setImmediate(script.runInThisContext(), require, pathToFileURL(filename).href, early);
});
