import { spawn } from 'node:child_process';
import type { Env } from '../base/paths.ts';
import { system } from '../base/system/current.ts';
import type { Program } from '../base/system/system.ts';

const PROGRAM_MS = 3000;

/**
 * Copies text exactly as it is. `asked` means that only the terminal was asked, by OSC 52, which works over ssh but has
 * no reply: a terminal may refuse it, or limit its size.
 */
export async function copyText(text: string, env: Env, on = system): Promise<'copied' | 'asked'> {
  if (!on.prefersCopier) await askTerminal(text, env);
  for (const copier of env.SSH_CONNECTION || env.SSH_TTY ? [] : on.copiers(env)) {
    if (await pipeTo(copier.program, text, { ...env, ...copier.env })) return 'copied';
  }
  if (on.prefersCopier) await askTerminal(text, env);
  return 'asked';
}

async function askTerminal(text: string, env: Env): Promise<void> {
  process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  // By default tmux ignores a program's OSC 52, but sends its own for a buffer that is loaded with -w.
  if (env.TMUX) await pipeTo(['tmux', 'load-buffer', '-w', '-'], text, env);
}

function pipeTo([program, ...args]: Program, text: string, env: Env): Promise<boolean> {
  // xclip and wl-copy leave a child to serve the text, which would keep a pipe for output open.
  const child = spawn(program, args, { env, stdio: ['pipe', 'ignore', 'ignore'] });
  const timer = setTimeout(() => child.kill(), PROGRAM_MS).unref();
  return new Promise<boolean>((resolve) => {
    child.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0));
    child.stdin.on('error', () => resolve(false)).end(text);
  }).finally(() => clearTimeout(timer));
}
