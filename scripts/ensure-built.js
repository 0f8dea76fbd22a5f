// Installs and builds whatever is missing or stale. Plain JavaScript, because it runs before anything is installed.
import '../bin/check-node.js';
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const newestIn = (folder) =>
  Math.max(...readdirSync(folder, { recursive: true }).map((name) => changedAt(join(folder, name))));
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) run('npm ci --include=dev');
const editedAt = Math.max(newestIn('src'), newestIn('scripts'));
if (changedAt('dist/launch.cjs') < editedAt) run('npm run --silent build');
if (process.argv.includes('--types') && changedAt('dist/library.d.ts') < editedAt) run('npm run --silent build:types');
