// Changes that the build makes to bundled libraries, each of which would otherwise delay every start.

import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';

/** The module is put in the place of the one named. */
const REPLACED: Record<string, string> = {
  // Importing node:process as a module reads every property of it, which opens all three standard streams.
  'node:process': 'export default process; export const { cwd, env, execArgv, execPath, hrtime, platform } = process;',
  // These two spend 20 ms on their tables as they load. A `require` in a function puts that off until the first answer.
  'entities/decode': `export const decodeHTMLStrict = (text) => require('entities/decode').decodeHTMLStrict(text);`,
  marked: `export const getDefaults = () => require('marked').getDefaults();
    export function Lexer(options) { return new (require('marked').Lexer)(options); }`,
};

const SEGMENTER = fileURLToPath(new URL('../src/terminal/quick-segmenter.ts', import.meta.url));

/** Answers as `/^\p{RGI_Emoji}$/v` does, but builds that pattern only for an emoji of several code points. */
export const LAZY_EMOJI_PATTERN = String.raw`{
  test(text) {
    if (/^.$/su.test(text)) return /(?!\p{Regional_Indicator})\p{Emoji_Presentation}/u.test(text);
    return /^\p{Emoji}/u.test(text) && (this.whole ??= new RegExp('^\\p{RGI_Emoji}$', 'v')).test(text);
  },
}`;

const EDITS: { file: RegExp; find: RegExp; put(...match: string[]): string }[] = [
  // V8 spends 90 ms on this literal: it expands it when it parses the file, again when it runs it, and then compiles it.
  { file: /string-width\/index\.js$/, find: /\/\^\\p\{RGI_Emoji\}\$\/v/, put: () => LAZY_EMOJI_PATTERN },
  // Only these get the stand-in. All other code has the real `Intl.Segmenter`.
  {
    file: /(string-width\/index|wrap-ansi\/index|slice-ansi\/tokenize-ansi|ansi-tokenize\/build\/tokenize|ink\/build\/line-update)\.js$/,
    find: /^(.*)new Intl\.Segmenter\(/s,
    put: (_, before) => `import { QuickSegmenter } from ${JSON.stringify(SEGMENTER)};${before}new QuickSegmenter(`,
  },
  // Yoga reads its WebAssembly with `fetch`, which takes 25 ms to load. Through Emscripten's hook it is ready at once.
  {
    file: /yoga-wasm-base64-esm\.js$/,
    find: /loadYoga \|\| \{\}(.*?base64,)([\w+/=]{1000,})(.*)return loadYoga\.ready/s,
    put: (_, before, wasm, after) => `{
      instantiateWasm(imports, receive) {
        const instance = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from('${wasm}', 'base64')), imports);
        receive(instance);
        return instance.exports;
      },
    }${before}${after}return loadYoga`,
  },
  // A script cannot await at its top level, as Yoga does here and Ink does for its development tools.
  { file: /ink\/build\/reconciler\.js$/, find: /^if \(process\.env\['DEV'\] === 'true'\) \{.*?^\}/gms, put: () => '' },
  { file: /yoga-layout\/dist\/src\/index\.js$/, find: /await loadYoga/, put: () => 'loadYoga' },
];

export const quickLibraries: Plugin = {
  name: 'quick-libraries',
  setup(bundler) {
    const filter = new RegExp(`^(${Object.keys(REPLACED).join('|')})$`);
    bundler.onResolve({ filter }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'replaced' } : undefined,
    );
    bundler.onLoad({ filter, namespace: 'replaced' }, ({ path }) => ({ contents: REPLACED[path], resolveDir: '.' }));
    bundler.onLoad({ filter: new RegExp(EDITS.map(({ file }) => file.source).join('|')) }, async ({ path }) => {
      let contents = await readFile(path, 'utf8');
      for (const { find, put } of EDITS.filter(({ file }) => file.test(path))) {
        if (contents.search(find) < 0)
          throw new Error(`${path} no longer holds ${find}. Update scripts/quick-libraries.ts.`);
        contents = contents.replace(find, put);
      }
      return { contents };
    });
  },
};

/**
 * No page needs zod or MCP. The functions of an ES module join the bundle's outermost scope, which every start unpacks
 * from the bytecode. Those of a CommonJS build stay inside their module.
 */
export const schemasApart: Plugin = {
  name: 'schemas-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^(zod|@modelcontextprotocol\/sdk)(\/|$)/ }, ({ path, kind, resolveDir }) =>
      kind === 'import-statement' ? bundler.resolve(path, { kind: 'require-call', resolveDir }) : undefined,
    );
  },
};
