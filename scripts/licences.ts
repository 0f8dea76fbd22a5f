// The licence notices of the packages whose code is in the bundles.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const RULE = `\n\n${'='.repeat(80)}\n\n`;
/** Code that a package holds in compiled form, and for which it ships no notice. */
const COMPILED_IN: Record<string, string> = {
  '@viz-js/viz': [
    'Copyright (c) Michael Daines. It includes, as WebAssembly:',
    'Graphviz, under the Eclipse Public License (https://graphviz.org/license/). Its source is at https://gitlab.com/graphviz/graphviz.',
    'Expat, under https://spdx.org/licenses/MIT.html. Its source is at https://github.com/libexpat/libexpat.',
  ].join('\n'),
};

export function licenceNotices(metafiles: readonly Metafile[]): string {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  );
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${['The files in this folder include code from these packages.', ...notices].join(RULE)}\n`;
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|(third.party.)?notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const credit = author ? `By ${author.name ?? author}. ` : '';
  const body = texts.join('\n\n') || `${credit}Terms: https://spdx.org/licenses/${license}.html`;
  return `${name} ${version}${license ? ` (${license})` : ''}\n\n${[body, COMPILED_IN[name] ?? []].flat().join('\n\n')}`;
}
