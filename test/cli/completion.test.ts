import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../src/cli/examples.ts';
import { openLab } from '../support/lab.ts';

const CASES = {
  doc: ['doctor'],
  'server st': ['status', 'stop'],
  'bin re': ['restore'],
  'server stop --y': ['--yes'],
  '--codex-home bin sea': ['search'],
  'send --wait': ['--wait-ms'],
  'resume --sandbox w': ['workspace-write'],
  'render --sand': [],
  'completion z': ['zsh'],
};
const lacks = (shell) => execaSync(shell, ['--version'], { reject: false }).failed;

async function scriptFor(lab, shell) {
  const path = join(lab.root, 'completion');
  writeFileSync(path, (await lab.run(['completion', shell])).stdout);
  return path;
}

const ASK = {
  bash: (path, line) => [
    '-c',
    `. "$0"; COMP_WORDS=(codexy ${line}); COMP_CWORD=${line.split(' ').length}; _codexy; echo "\${COMPREPLY[*]}"`,
    path,
  ],
  fish: (path, line) => ['-c', `source $argv[1]; complete -C 'codexy ${line}' | cut -f1`, path],
};

for (const [shell, ask] of Object.entries(ASK)) {
  test.skipIf(lacks(shell))(`${shell} completes commands, options and their values`, async () => {
    const lab = await openLab();
    const path = await scriptFor(lab, shell);
    for (const [line, wanted] of Object.entries(CASES)) {
      const { stdout } = await execa(shell, ask(path, line), { cwd: lab.project, env: lab.env, extendEnv: false });
      expect(stdout.split(/\s+/).filter(Boolean), line).toEqual(wanted);
    }
  });
}

test.skipIf(lacks('zsh'))('zsh completes on Tab', async () => {
  const lab = await openLab();
  const terminal = lab.openProgram('zsh', ['-f']);
  terminal.write(
    `PS1='> '; autoload compinit; compinit -u -D; source '${await scriptFor(lab, 'zsh')}'; echo $((6*7))ready\r`,
  );
  await terminal.until('42ready');
  for (const [line, [word, ...others]] of Object.entries(CASES)) {
    if (!word || others.length > 0) continue;
    terminal.write(`\x15codexy ${line}\t`);
    await terminal.until(`codexy ${line.replace(/\S+$/, word)}`);
  }
  terminal.write('\x15codexy server st\t\t');
  await terminal.until('stop the server');
  await terminal.until("show the server's version");
  // An interactive shell ignores the signal that closes a terminal.
  terminal.write('\x15exit\r');
  expect((await terminal.exited).exitCode).toBe(0);
});

test('help ends with examples, whose commands and options exist', async () => {
  const lab = await openLab();
  expect((await lab.run(['--help'])).stdout).toMatch(/Examples:\n(.*\n)+ {2}codexy doctor /);
  expect((await lab.run(['bin', '--help'])).stdout).toMatch(/Examples:\n {2}codexy bin put [^\n]+$/);
  const script = (await lab.run(['completion', 'bash'])).stdout.split('\n');
  for (const [command, args] of EXAMPLES) {
    const flags = script.find((line) => line.includes(`'${`codexy ${command}`.trim()}:-'*`));
    for (const flag of ['--help', ...(args.match(/--[\w-]+/g) ?? [])]) expect(flags, command).toContain(flag);
  }
  expect((await lab.run(['completion', 'csh'])).exitCode).toBe(2);
});
