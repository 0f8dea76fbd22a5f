import { spawn } from 'node:child_process';
import type { Env } from '../base/paths.ts';

const PROGRAM_MS = 3000;

/**
 * Copies text exactly as it is. `asked` means that only the terminal was asked, by OSC 52, which works over ssh but has
 * no reply: a terminal may refuse it, or limit its size.
 */
export async function copyText(text: string, env: Env): Promise<'copied' | 'asked'> {
  process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  // By default tmux ignores a program's OSC 52, but sends its own for a buffer that is loaded with -w.
  if (env.TMUX) await pipeTo(['tmux', 'load-buffer', '-w', '-'], text, env);
  for (const program of localPrograms(env)) if (await pipeTo(program, text, env)) return 'copied';
  return 'asked';
}

function localPrograms(env: Env): string[][] {
  if (env.SSH_CONNECTION || env.SSH_TTY) return [];
  if (process.platform === 'darwin') return [['pbcopy']];
  return [
    ...(env.WAYLAND_DISPLAY ? [['wl-copy']] : []),
    ...(env.DISPLAY ? [['xclip', '-selection', 'clipboard']] : []),
  ];
}

function pipeTo([program = '', ...args]: string[], text: string, env: Env): Promise<boolean> {
  // pbcopy reads its input in the locale's encoding.
  const locale = program === 'pbcopy' ? { LC_ALL: 'en_US.UTF-8' } : {};
  // xclip and wl-copy leave a child to serve the text, which would keep a pipe for output open.
  const child = spawn(program, args, { env: { ...env, ...locale }, stdio: ['pipe', 'ignore', 'ignore'] });
  const timer = setTimeout(() => child.kill(), PROGRAM_MS).unref();
  return new Promise<boolean>((resolve) => {
    child.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0));
    child.stdin.on('error', () => resolve(false)).end(text);
  }).finally(() => clearTimeout(timer));
}
