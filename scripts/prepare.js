// npm runs this in a checkout, before it packs, and twice in the temporary clone of a git URL.
import '../bin/check-node.js';
import { lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './run.js';

const { env } = process;

/**
 * For `npm install -g GIT_URL`, npm starts a second npm to install the clone's devDependencies. That one inherits `-g`,
 * so it installs none. Instead it moves aside the folder that the first npm is filling, and links the clone in its place.
 */
async function repairGlobalInstall() {
  const modules = join(env.npm_config_global_prefix, 'lib', 'node_modules');
  const target = join(modules, 'codexy');
  const isLinked = lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLinked && realpathSync(target) === realpathSync('.')) {
    const movedAside = readdirSync(modules).find((name) => name.startsWith('.codexy-'));
    unlinkSync(target);
    if (movedAside) renameSync(join(modules, movedAside), target);
    else mkdirSync(target);
  }
  run('npm ci --global=false --location=project --include=dev --ignore-scripts');
  // What the first npm unpacked while the link was there is lost.
  const { tsImport } = await import('tsx/esm/api');
  const { copyDependencies } = await tsImport('../src/setup/install/copy-package.ts', import.meta.url);
  await copyDependencies('.', target);
}

const isSecondNpm = env._PACOTE_NO_PREPARE_;
if (isSecondNpm && (env.npm_config_global === 'true' || env.npm_config_location === 'global')) {
  await repairGlobalInstall();
} else if (!env.CODEXY_BUILDS_NEXT) {
  // ensure-built.js sets that, and then builds only what its command needs.
  run('npm run --silent build');
  run('npm run --silent build:types');
}
