import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Env } from '../base/paths.ts';
import { PROBE_TIMEOUT_MS, type Replies } from './replies.ts';

// A tmux that has just started may not have the terminal's name yet. Its TERM, such as xterm-kitty, stands in.
const TERMINAL = '#{?client_termtype,#{client_termtype},#{s/^xterm-//:client_termname}}';
const FORMAT = `#{allow-passthrough}|#{client_cell_width}|#{client_cell_height}|#{client_name}|${TERMINAL}`;

/** tmux answers a terminal's queries itself, so only its command can tell what is outside it. */
export async function askTmux(env: Env): Promise<Replies> {
  if (!env.TMUX) return {};
  const tmux = async (...args: string[]) =>
    (await promisify(execFile)('tmux', args, { env, timeout: 3 * PROBE_TIMEOUT_MS })).stdout.trim();
  try {
    const fields = await tmux('display-message', '-p', '-t', env.TMUX_PANE ?? '', FORMAT);
    const [passthrough = '', width, height, client, terminal = ''] = fields.split('|');
    // The client's list of features omits 24-bit colour when that comes from terminfo.
    const capabilities = client ? await tmux('show-messages', '-T', '-t', client) : '';
    return {
      tmux: {
        terminal,
        // Before 3.3 there is no such option, and everything passes.
        passthrough: !['off', '0'].includes(passthrough),
        trueColour: /setrgbf: \(string\)/.test(capabilities),
      },
      cell: { width: Number(width), height: Number(height) },
    };
  } catch {
    // The table's row for tmux gives the reason.
    return {};
  }
}
