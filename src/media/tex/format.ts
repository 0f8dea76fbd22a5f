import { createHash } from 'node:crypto';
import { mkdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { writeFile as writeAtomically } from 'atomically';
import { packageFile } from '../../base/paths.ts';
import { CappedProcess, type Caps } from './capped-process.ts';
import { removeOlder, type WorkFolders } from './work-folder.ts';

const CAPS: Caps = { cpuSeconds: 30, wallMs: 90_000, fileBytes: 256 << 20 };
/** A format is built anew after this long, which picks up packages that were installed or updated since. */
const LIFETIME_MS = 7 * 24 * 3600_000;

export const TEX_FLAGS = ['-no-shell-escape', '-halt-on-error'];
export const TEX_ENV = {
  openin_any: 'p',
  openout_any: 'p',
  MKTEXPK: '0',
  MKTEXTFM: '0',
  MKTEXTEX: '0',
  MKTEXFMT: '0',
  max_print_line: '1000',
};

export interface FormatOptions {
  readonly pdflatex: string;
  readonly cacheFolder: string;
  readonly folders: WorkFolders;
  readonly signal: AbortSignal;
  /** The cached one did not load. */
  readonly rebuild?: boolean;
}

/** The path of the precompiled preamble, which is built when the cache has none for this TeX. */
export async function findFormat(options: FormatOptions): Promise<string> {
  const preamble = await readFile(packageFile('tex', 'preamble.tex'));
  // A format belongs to one build of TeX, which the binary's path, size and date name without running it.
  const binary = await realpath(options.pdflatex);
  const { size, mtimeMs } = await stat(binary);
  const key = createHash('sha256').update(`${binary} ${size} ${mtimeMs} `).update(preamble).digest('hex');
  const cached = join(options.cacheFolder, 'formats', `${key.slice(0, 16)}.fmt`);
  const info = await stat(cached).catch(() => undefined);
  if (!options.rebuild && info?.isFile() && Date.now() - info.mtimeMs < LIFETIME_MS) return cached;

  const folder = await options.folders.make();
  const built = join(folder, 'preamble.fmt');
  const format = await compile(preamble, folder, options).catch(async (error) => {
    await options.folders.remove(folder);
    throw error;
  });
  try {
    await mkdir(dirname(cached), { recursive: true, mode: 0o700 });
    await removeOlder(dirname(cached), '', LIFETIME_MS);
    if (info?.isDirectory()) await rm(cached, { recursive: true });
    await writeAtomically(cached, format, { mode: 0o600, fsync: false, timeout: 0 });
  } catch {
    // Without a cache, the format lives in its work folder for as long as this process does.
    return built;
  }
  await options.folders.remove(folder);
  return cached;
}

async function compile(preamble: Buffer, folder: string, { pdflatex, signal }: FormatOptions): Promise<Buffer> {
  await writeFile(join(folder, 'preamble.tex'), preamble);
  signal.throwIfAborted();
  const args = ['-ini', '-interaction=nonstopmode', ...TEX_FLAGS, '&pdflatex', 'preamble.tex'];
  const tex = new CappedProcess(pdflatex, args, folder, CAPS, TEX_ENV);
  const stop = () => tex.kill();
  signal.addEventListener('abort', stop);
  const succeeded = await tex.finish();
  signal.removeEventListener('abort', stop);
  if (!succeeded) throw new Error(`The preamble did not compile. ${texFailure(tex)}`);
  const format = await readFile(join(folder, 'preamble.fmt'));
  // TeX Live compresses formats, and undoing that would be most of the cost of each run.
  return format[0] === 0x1f && format[1] === 0x8b ? promisify(gunzip)(format, { chunkSize: 1 << 20 }) : format;
}

/** Why a TeX process failed, as a sentence. */
export function texFailure({ killedFor, output }: CappedProcess): string {
  if (killedFor) return `pdflatex ${killedFor}.`;
  const [, message = 'it stopped early', context = ''] = /^\*?! ?(.*?)\.?\n(.*)/m.exec(output) ?? [];
  const command = message === 'Undefined control sequence' ? (/\\\S+(?=\s*$)/.exec(context)?.[0] ?? '') : '';
  return `pdflatex: ${`${message} ${command}`.trim().slice(0, 200)}.`;
}
