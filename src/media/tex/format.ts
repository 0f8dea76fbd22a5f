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

/** How the preamble reports a file that is not installed, and how TeX reports a font. */
const MISSING = /^codexy:missing (\S+)|^! Font [^=\n]*=(\S+) .*not loadable/gm;
/** TeX cannot ask whether a font exists without an error, so the preamble goes on after these. */
const FONT_ERROR = /^! (?:Font .* not loadable|\\\w+font \d+ is undefined|Math formula deleted|Missing character).*/gm;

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
  readonly diagrams?: boolean;
}

/** The path of the precompiled preamble, which is built when the cache has none for what is installed. */
export async function findFormat(options: FormatOptions): Promise<string> {
  const switches = Buffer.from(options.diagrams ? '\\def\\codexydiagrams{}\n' : '');
  const preamble = Buffer.concat([switches, await readFile(packageFile('tex', 'preamble.tex'))]);
  // A format belongs to one build of TeX, which the binary's path, size and date name without running it.
  const binary = await realpath(options.pdflatex);
  const { size, mtimeMs } = await stat(binary);
  const key = createHash('sha256').update(`${binary} ${size} ${mtimeMs} `).update(preamble).digest('hex');
  const cached = join(options.cacheFolder, 'formats', `${key.slice(0, 16)}.fmt`);
  const missingList = `${cached}.missing`;
  const info = await stat(cached).catch(() => undefined);
  const isRecent = info?.isFile() && Date.now() - info.mtimeMs < LIFETIME_MS;
  if (!options.rebuild && isRecent && !(await isAnyInstalled(missingList, options))) return cached;

  const folder = await options.folders.make();
  const built = join(folder, 'preamble.fmt');
  const { format, missing } = await compile(preamble, folder, options).catch(async (error) => {
    await options.folders.remove(folder);
    throw error;
  });
  try {
    await mkdir(dirname(cached), { recursive: true, mode: 0o700 });
    await removeOlder(dirname(cached), '', LIFETIME_MS);
    if (info?.isDirectory()) await rm(cached, { recursive: true });
    const how = { mode: 0o600, fsync: false, timeout: 0 };
    await writeAtomically(cached, format, how);
    await (missing.length > 0
      ? writeAtomically(missingList, missing.join(' '), how)
      : rm(missingList, { force: true }));
  } catch {
    // Without a cache, the format lives in its work folder for as long as this process does.
    return built;
  }
  await options.folders.remove(folder);
  return cached;
}

/** Whether TeX now finds one of the files that a format was built without. */
async function isAnyInstalled(missingList: string, { pdflatex }: FormatOptions): Promise<boolean> {
  const names = await readFile(missingList, 'utf8').catch(() => '');
  if (!names) return false;
  const args = ['-progname=pdflatex', '--', ...names.split(' ')];
  const search = new CappedProcess(join(dirname(pdflatex), 'kpsewhich'), args, dirname(missingList), CAPS, TEX_ENV);
  await search.finish();
  return /^\//m.test(search.output);
}

async function compile(preamble: Buffer, folder: string, { pdflatex, signal }: FormatOptions) {
  await writeFile(join(folder, 'preamble.tex'), preamble);
  signal.throwIfAborted();
  const args = ['-ini', '-interaction=nonstopmode', '-no-shell-escape', '&pdflatex', 'preamble.tex'];
  const tex = new CappedProcess(pdflatex, args, folder, CAPS, TEX_ENV);
  const stop = () => tex.kill();
  signal.addEventListener('abort', stop);
  const succeeded = await tex.finish();
  signal.removeEventListener('abort', stop);
  const output = tex.output.replace(FONT_ERROR, '');
  const lackedOnlyFonts = !tex.killedFor && output !== tex.output && !/^!/m.test(output);
  if (!succeeded && !lackedOnlyFonts)
    throw new Error(`The preamble did not compile. ${texFailure({ ...tex, output })}`);
  const missing = new Set(Array.from(tex.output.matchAll(MISSING), ([, file, font]) => file ?? `${font}.tfm`));
  const dump = await readFile(join(folder, 'preamble.fmt'));
  // TeX Live compresses formats, and undoing that would be most of the cost of each run.
  const format = dump[0] === 0x1f && dump[1] === 0x8b ? await promisify(gunzip)(dump, { chunkSize: 1 << 20 }) : dump;
  return { format, missing: [...missing] };
}

/** Why a TeX process failed, as a sentence. */
export function texFailure({ killedFor, output }: Pick<CappedProcess, 'killedFor' | 'output'>): string {
  if (killedFor) return `pdflatex ${killedFor}.`;
  const [, message = 'it stopped early', context = ''] = /^\*?! ?(.*?)\.?\n(.*)/m.exec(output) ?? [];
  const command = message === 'Undefined control sequence' ? (/\\\S+(?=\s*$)/.exec(context)?.[0] ?? '') : '';
  return `pdflatex: ${`${message} ${command}`.trim().slice(0, 200)}.`;
}
