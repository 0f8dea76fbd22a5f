// Bundles src/ into dist/.

import { mkdirSync } from 'node:fs';
import { readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { licenceNotices } from './licences.ts';
import { quickLibraries, schemasApart } from './quick-libraries.ts';

const KEEP_OLD_MS = 10 * 60_000;

const forNode = {
  outdir: 'dist',
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  external: [...Object.keys(manifest.dependencies), 'bufferutil', 'utf-8-validate'],
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
  plugins: [quickLibraries],
} satisfies BuildOptions;

/** Node then reads it without decoding, in a fifth of the time and half of the memory. */
const toAscii = (code: string) =>
  code.replace(/\P{ASCII}/gu, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );

// One function, which src/cli/launch.ts compiles and calls. A module in it still runs only when it is first imported.
const program = build({
  ...forNode,
  entryPoints: ['src/cli/main.ts'],
  entryNames: 'program-[hash]',
  format: 'cjs',
  // Without templates, only a pattern or a comment can hold a character beyond ASCII, and there an escape means the same.
  supported: { 'dynamic-import': false, 'template-literal': false },
  define: { ...forNode.define, 'import.meta.url': 'programUrl' },
  banner: { js: '(function (require, programUrl, earlyComposer) {"use strict";' },
  footer: { js: '})' },
  plugins: [quickLibraries, schemasApart],
}).then((bundle) => ({
  ...bundle,
  outputFiles: bundle.outputFiles.map(({ path, text }) => ({ path, contents: toAscii(text) })),
}));

const launcher = program.then(({ outputFiles: [file] }) =>
  build({
    ...forNode,
    entryPoints: ['src/cli/launch.ts'],
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    define: { PROGRAM_FILE: JSON.stringify(basename(file?.path ?? '')), 'import.meta.url': '__filename' },
  }),
);

// A turn waits for these at its start or its end, so each holds only what it needs.
const hooks = build({
  ...forNode,
  entryPoints: ['src/cli/checkpoint.ts', 'src/cli/after-run.ts'],
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  define: { ...forNode.define, 'import.meta.url': '__filename' },
});

const library = build({
  ...forNode,
  entryPoints: ['src/cli/library.ts'],
  splitting: true,
  format: 'esm',
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});

// The trajectory page, which src/web/document.ts puts inline.
const page = build({
  entryPoints: { page: 'src/web/page/main.tsx' },
  outdir: 'dist',
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  target: 'es2023',
  define: { 'process.env.NODE_ENV': '"production"' },
  inject: ['src/web/page/buffer.ts'],
  loader: { '.woff2': 'dataurl' },
});

// Each runs in a process of its own: see src/media/worker-process.ts.
const WORKERS = ['mathjax', 'diagrams'];
const workers = build({
  entryPoints: WORKERS.map((name) => `src/media/${name}/worker.ts`),
  outdir: 'dist',
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies),
});

/** The parts of MathJax's font that it loads on demand. They are 10 MB of data, so they are wrapped, not parsed. */
async function fontParts() {
  const folder = fileURLToPath(import.meta.resolve('@mathjax/mathjax-newcm-font/js/svg/dynamic'));
  const names = (await readdir(folder)).filter((name) => name.endsWith('.js'));
  const parts = names.map(async (name) => {
    const source = await readFile(join(folder, name), 'utf8');
    // Besides the font, a part imports only the two directions in which a delimiter can stretch.
    const body = source.replace(/^(?:import |\/\/# sourceMappingURL).*$/gm, '');
    const contents = `const V = 'v', H = 'h';\nmodule.exports = (MathJaxNewcmFont) => {${body}};\n`;
    return { path: resolve('dist/mathjax', `font-${basename(name, '.js')}.cjs`), contents };
  });
  return { outputFiles: await Promise.all(parts) };
}

const bundles = await Promise.all([program, launcher, hooks, library, page, workers, fontParts()]);
const outputFiles = bundles.flatMap<{ path: string; contents: string | Uint8Array }>((bundle) => bundle.outputFiles);
const metafiles = bundles.flatMap((bundle) => ('metafile' in bundle ? [bundle.metafile] : []));
outputFiles.push({ path: resolve('dist/THIRD-PARTY-NOTICES.txt'), contents: licenceNotices(metafiles) });
// npm packs this build's files, and none of the old ones.
const packed = [...outputFiles.map(({ path }) => relative('dist', path)), 'library.d.ts'];
outputFiles.push({
  path: resolve('dist/.npmignore'),
  contents: `*.*\n${packed.map((path) => `!/${path}\n`).join('')}`,
});
for (const name of WORKERS) mkdirSync(join('dist', name), { recursive: true });
// A process that is running may still load these, so each file is replaced whole and old ones stay for a while.
for (const { path, contents } of outputFiles.toSorted((a, b) => b.path.length - a.path.length)) {
  await writeFile(`${path}.${process.pid}`, contents);
  await rename(`${path}.${process.pid}`, path);
}
const current = new Set([
  ...outputFiles.map((file) => file.path),
  resolve('dist/library.d.ts'),
  ...WORKERS.map((name) => resolve('dist', name)),
]);
for (const name of await readdir('dist')) {
  const path = resolve('dist', name);
  const writtenAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
  if (!current.has(path) && writtenAt < Date.now() - KEEP_OLD_MS) await rm(path, { recursive: true, force: true });
}
