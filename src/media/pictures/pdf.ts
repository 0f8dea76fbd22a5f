import { execa } from 'execa';
import type { Env } from '../../base/paths.ts';
import { findProgram } from '../tex/programs.ts';
import type { Patience } from './decode.ts';

/** The longer side of a drawn page, in pixels. */
const PAGE_SIDE = 1600;

/** A PNG of the first page, on white. */
export async function firstPage(pdf: Buffer, env: Env, { timeoutMs, signal }: Patience): Promise<Buffer> {
  const program = findProgram('pdftocairo', env);
  if (!program) throw new Error('a PDF needs pdftocairo, from Poppler');
  const args = ['-png', '-singlefile', '-cropbox', '-scale-to', `${PAGE_SIDE}`, '-', '-'];
  // It keeps its own time too, so it ends even when codexy has been killed.
  const script = `ulimit -c 0; ulimit -t ${Math.ceil(timeoutMs / 1000) + 1}; exec "$@"`;
  const { failed, timedOut, stdout, stderr } = await execa('/bin/sh', ['-c', script, 'sh', program, ...args], {
    input: pdf,
    encoding: 'buffer',
    timeout: timeoutMs,
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    reject: false,
    cleanup: false,
  });
  if (!failed) return Buffer.from(stdout);
  if (timedOut) throw new Error('too slow to draw');
  throw new Error(Buffer.from(stderr).includes('password') ? 'the PDF needs a password' : 'the PDF is damaged');
}
