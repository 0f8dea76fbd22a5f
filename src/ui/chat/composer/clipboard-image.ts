import { execa } from 'execa';
import { CodexyError } from '../../../base/errors.ts';
import { keepImage } from '../../../base/kept-images.ts';
import type { Env } from '../../../base/paths.ts';
import { IMAGE_BYTES } from './images.ts';

const PROGRAM_MS = 5000;
const PNG_START = Buffer.from('\x89PNG', 'latin1');
const REMEDY = 'Paste or drag the path of an image file instead.';

function programsFor(env: Env): string[][] {
  return [
    ...(env.WAYLAND_DISPLAY ? [['wl-paste', '--type', 'image/png']] : []),
    ...(env.DISPLAY ? [['xclip', '-selection', 'clipboard', '-target', 'image/png', '-out']] : []),
    ...(process.platform === 'darwin' && !env.SSH_CONNECTION
      ? [['osascript', '-e', 'the clipboard as «class PNGf»']]
      : []),
  ];
}

/** Saves the clipboard's image among the latest ones in codexy's home, and gives its path. */
export async function saveClipboardImage(env: Env): Promise<string> {
  return keepImage(await readClipboard(env), 'png', env);
}

async function readClipboard(env: Env): Promise<Buffer> {
  const programs = programsFor(env);
  if (programs.length === 0) throw new CodexyError('no_clipboard', 'No clipboard can be reached from here.', REMEDY);
  const missing: string[] = [];
  for (const [program = '', ...args] of programs) {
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
    // AppleScript prints data as «data PNGf89504E47…».
    const png = program === 'osascript' ? Buffer.from(/PNGf(\w*)/.exec(output.toString())?.[1] ?? '', 'hex') : output;
    if (png.subarray(0, PNG_START.length).equals(PNG_START)) return png;
  }
  if (missing.length === programs.length)
    throw new CodexyError('no_clipboard', `Reading the clipboard needs ${missing.join(' or ')}.`, 'Install it.');
  throw new CodexyError('no_image', 'The clipboard holds no image.', REMEDY);
}
