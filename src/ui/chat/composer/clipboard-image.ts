import { execa } from 'execa';
import { CodexyError } from '../../../base/errors.ts';
import { IMAGE_BYTES, keepImage } from '../../../base/kept-images.ts';
import type { Env } from '../../../base/paths.ts';
import { system } from '../../../base/system/current.ts';

const PROGRAM_MS = 5000;
const PNG_START = Buffer.from('\x89PNG', 'latin1');
const REMEDY = 'Paste or drag the path of an image file instead.';

/** Saves the clipboard's image among the latest ones in codexy's home, and gives its path. */
export async function saveClipboardImage(env: Env): Promise<string> {
  return keepImage(await readClipboard(env), 'png', env);
}

async function readClipboard(env: Env): Promise<Buffer> {
  const sources = system.imageSources(env);
  if (sources.length === 0) throw new CodexyError('no_clipboard', 'No clipboard can be reached from here.', REMEDY);
  const missing: string[] = [];
  for (const source of sources) {
    const [program, ...args] = source.program;
    const { stdout, failed, code } = await execa(program, args, {
      env,
      extendEnv: false,
      stdin: 'ignore',
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: 2 * IMAGE_BYTES,
      timeout: PROGRAM_MS,
      reject: false,
    });
    if (code === 'ENOENT') missing.push(program);
    if (failed) continue;
    const output = Buffer.from(stdout);
    const png = source.decode?.(output) ?? output;
    if (png.subarray(0, PNG_START.length).equals(PNG_START)) return png;
  }
  if (missing.length === sources.length)
    throw new CodexyError('no_clipboard', `Reading the clipboard needs ${missing.join(' or ')}.`, 'Install it.');
  throw new CodexyError('no_image', 'The clipboard holds no image.', REMEDY);
}
