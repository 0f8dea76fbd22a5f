// Each lab has a home of its own, so each start would compile the program anew. They share the largest bytecode so far.
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../src/base/errors.ts';
import { packageFile } from '../../src/base/paths.ts';

const build = attempt(() => /program-\w+/.exec(readFileSync(packageFile('dist/launch.cjs'), 'utf8'))[0]);
const SHARED = packageFile('node_modules/.cache/codexy', `${build}-${process.version}.bin`);

const ownOf = (codexyHome) => join(codexyHome, 'cache', 'program.bin');
const sizeOf = (path) => attempt(() => statSync(path).size) ?? 0;

export function lendBytecode(codexyHome) {
  if (!existsSync(SHARED) || existsSync(ownOf(codexyHome))) return;
  attempt(() => {
    mkdirSync(dirname(ownOf(codexyHome)), { recursive: true, mode: 0o700 });
    copyFileSync(SHARED, ownOf(codexyHome));
  });
}

export function keepBytecode(codexyHome) {
  if (sizeOf(ownOf(codexyHome)) <= sizeOf(SHARED)) return;
  mkdirSync(dirname(SHARED), { recursive: true });
  copyFileSync(ownOf(codexyHome), `${SHARED}.${process.pid}`);
  renameSync(`${SHARED}.${process.pid}`, SHARED);
}
