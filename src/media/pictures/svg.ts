// A few filters can keep the SVG renderer busy for hours, and nothing stops it but the end of its process.
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';

export interface Patience {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** It keeps its own time, so it ends even when codexy has been killed. */
const PROGRAM = `
const [sharp, width, height, timeoutMs] = process.argv.slice(1);
setTimeout(() => process.kill(process.pid, 'SIGKILL'), Number(timeoutMs)).unref();
require('node:stream/consumers').buffer(process.stdin)
  .then((svg) => require(sharp)(svg).resize(Number(width), Number(height), { fit: 'fill' }).ensureAlpha().raw().toBuffer())
  .then((pixels) => process.stdout.write(pixels));`;

/** RGBA pixels. */
export function drawSvg(svg: Buffer, width: number, height: number, { timeoutMs, signal }: Patience): Promise<Buffer> {
  const args = [createRequire(import.meta.url).resolve('sharp'), width, height, timeoutMs].map(String);
  const options = { encoding: 'buffer', maxBuffer: Infinity, signal } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, ['-e', PROGRAM, ...args], options, (error, pixels) => {
      if (!error) resolve(pixels);
      else reject(new Error(error.signal === 'SIGKILL' ? 'timeout' : 'failed', { cause: error }));
    });
    // A child that ends early closes the pipe, and its exit says why.
    child.stdin?.on('error', () => {}).end(svg);
  });
}
