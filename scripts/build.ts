// Bundles src/ into dist/. Each command is a chunk of its own, so a start parses only what it runs.

import { mkdirSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

/** Modules that are replaced, with the reason. */
const REPLACED: Record<string, string> = {
  // Ink imports its development tools, which are not installed.
  'react-devtools-core': 'export default {};',
  // Importing node:process as a module reads every property of it, which opens all three standard streams.
  'node:process': 'module.exports = process;',
};

const replaceModules: Plugin = {
  name: 'replace-modules',
  setup(bundler) {
    const filter = new RegExp(`^(${Object.keys(REPLACED).join('|')})$`);
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'replaced' }));
    bundler.onLoad({ filter, namespace: 'replaced' }, ({ path }) => ({ contents: REPLACED[path] }));
  },
};

const { outputFiles } = await build({
  entryPoints: { main: 'src/cli/main.ts' },
  outdir: 'dist',
  write: false,
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: [...Object.keys(manifest.dependencies), 'bufferutil', 'utf-8-validate'],
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
  banner: { js: 'import{createRequire as __require}from"node:module";const require=__require(import.meta.url);' },
  plugins: [replaceModules],
});

mkdirSync('dist', { recursive: true });
await Promise.all(outputFiles.map((file) => writeFile(file.path, file.contents)));
const current = new Set(outputFiles.map((file) => file.path));
for (const name of await readdir('dist')) {
  if (!current.has(resolve('dist', name))) await rm(resolve('dist', name), { recursive: true });
}
