import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { CODEXY } from '../support/lab.ts';
import { CHECKOUT, copySource, expectWorkingInstall, INSTALL_TIMEOUT_MS, openMachine } from './machine.ts';

const SLOW = { timeout: INSTALL_TIMEOUT_MS };

test('the tarball holds only what is needed, and works once installed', SLOW, async () => {
  const machine = await openMachine();
  const source = await copySource(join(machine.home, 'source'));
  symlinkSync(join(CHECKOUT, 'node_modules'), join(source, 'node_modules'));
  mkdirSync(join(source, 'dist'));
  writeFileSync(join(source, 'dist', 'chunk-STALE.js'), '');
  const { stdout } = await machine.run('npm', ['pack', '--json', '--pack-destination', machine.home], { cwd: source });
  rmSync(source, { recursive: true });
  const [{ filename, files }] = JSON.parse(stdout);
  const paths = files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(['LICENSE', 'dist/library.d.ts', 'dist/page.js', 'tex/preamble.tex']));
  expect(paths.filter((path) => /STALE|^(src|test|scripts|bench)\//.test(path))).toEqual([]);

  await machine.run('npm', ['install', '-g', `./${filename}`]);
  await expectWorkingInstall(machine);
  const notices = readFileSync(join(machine.prefix, 'lib/node_modules/codexy/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toMatch(/^@mathjax\/src \S+ \(Apache-2.0\)\s+Apache License/m);
  expect(notices).toMatch(/^mermaid \S+ \(MIT\)[^]*Third-party notices for mermaid/m);
  expect(notices).toMatch(/^@viz-js\/viz [^]*Graphviz, under/m);
  expect(notices).toMatch(/^react-dom \S+ \(MIT\)/m);
  expect(notices).not.toMatch(/^vitest /m);
  const script = "console.log(typeof (await import('codexy')).CodexyError)";
  const library = await machine.run('node', ['--input-type=module', '-e', script], {
    cwd: join(machine.prefix, 'lib'),
  });
  expect(library.stdout).toBe('function');
});

test('a git URL installs globally, and works', SLOW, async () => {
  const machine = await openMachine();
  const cwd = await copySource(join(machine.tools, '..', 'repository'));
  const identity = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Add all']]) {
    await machine.run('git', args, { cwd });
  }
  await machine.run('npm', ['install', '-g', `git+${pathToFileURL(cwd)}`]);
  rmSync(cwd, { recursive: true });
  await expectWorkingInstall(machine);
  const modules = join(machine.prefix, 'lib', 'node_modules');
  expect(readdirSync(modules)).toEqual(['codexy']);
  expect(readdirSync(join(modules, 'codexy', 'dist'))).toContain('library.d.ts');
  expect(readdirSync(join(modules, 'codexy', 'node_modules'))).not.toContain('esbuild');
});

test.for(['18.20.8', '20.19.0'])('Node %s is told which one is needed', async (version) => {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'${version}'})`;
  const { exitCode, stderr } = await execa(process.execPath, ['--import', pretend, CODEXY, '--version'], {
    reject: false,
  });
  const oldest = manifest.engines.node.replace('>=', '');
  expect(stderr).toBe(`codexy needs Node ${oldest} or later, and this is Node ${version}. Install a newer Node.`);
  expect(exitCode).toBe(1);
});
