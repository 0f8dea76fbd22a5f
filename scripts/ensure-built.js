// Installs and builds whatever is missing or stale. Plain JavaScript, because it runs before anything is installed.
import '../bin/check-node.js';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './run.js';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const newestIn = (folder) =>
  Math.max(...readdirSync(folder, { recursive: true }).map((name) => changedAt(join(folder, name))));

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing the dependencies…');
  run('npm ci --include=dev --no-fund', { CODEXY_BUILDS_NEXT: '1' });
}
const editedAt = Math.max(newestIn('src'), newestIn('scripts'), changedAt('package-lock.json'));
if (changedAt('dist/launch.cjs') < editedAt) run('npm run --silent build');
if (process.argv.includes('--types') && changedAt('dist/library.d.ts') < editedAt) run('npm run --silent build:types');
