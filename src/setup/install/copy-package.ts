import { constants, existsSync } from 'node:fs';
import { cp, link, lstat, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';

/** Shares the disk's blocks where the file system can. */
export const copy = (from: string, to: string, filter?: (from: string, to: string) => Promise<boolean>) =>
  cp(from, to, { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE, filter });

/**
 * A hard link spares writing the engine's 300 MB, and npm never rewrites a file in place. The rest is copied, since a
 * person may overwrite the host or edit a script in the checkout, which must not change the install.
 */
async function unlessLinked(from: string, to: string): Promise<boolean> {
  if (basename(from) !== 'codex' || !(await lstat(from)).isFile()) return true;
  return link(from, to).then(
    () => false,
    () => true,
  );
}

/** Copies what `npm pack` would ship. */
export async function copyPackage(checkout: string, target: string): Promise<void> {
  const { stdout } = await execa('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: checkout });
  const [{ files }] = JSON.parse(stdout) as [{ files: { path: string }[] }];
  for (const { path } of files) await copy(join(checkout, path), join(target, path));
}

/** Copies the packages that codexy needs when it runs, at their locked versions. Other systems' packages are absent. */
export async function copyDependencies(checkout: string, target: string): Promise<void> {
  const lock = JSON.parse(await readFile(join(checkout, 'package-lock.json'), 'utf8'));
  for (const [path, { dev }] of Object.entries<{ dev?: boolean }>(lock.packages)) {
    if (!path || dev || !existsSync(join(checkout, path))) continue;
    await rm(join(target, path), { recursive: true, force: true, maxRetries: 5 });
    await copy(join(checkout, path), join(target, path), unlessLinked);
  }
}
