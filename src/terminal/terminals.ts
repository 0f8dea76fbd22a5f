// Which terminal gets which image protocol.

import type { Env } from '../base/paths.ts';
import type { Replies } from './replies.ts';

export const PROTOCOLS = ['iterm2', 'kitty', 'sixel'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export interface Choice {
  readonly protocol?: Protocol;
  /** Why there is no protocol. */
  readonly reason?: string;
  /** The terminal may open a dialog for each image. */
  readonly asksPermission?: boolean;
}

const SIXEL_ATTRIBUTE = 4;

/** The first match wins. xterm.js draws only with its image addon, which adds sixel to the attributes. */
const TERMINALS: { name: RegExp; needsSixel?: true; choice: Choice }[] = [
  { name: /^iTerm/i, choice: { protocol: 'iterm2', asksPermission: true } },
  { name: /^(WezTerm|mintty|mlterm)/i, choice: { protocol: 'iterm2' } },
  { name: /^(xterm\.js|vscode)/i, needsSixel: true, choice: { protocol: 'iterm2' } },
  { name: /^kitty\(0\.(1?\d|2[0-7])\./, choice: { reason: 'kitty has Unicode placeholders only since 0.28.' } },
  { name: /^(kitty|ghostty)/i, choice: { protocol: 'kitty' } },
  { name: /^Konsole/i, choice: { reason: 'Konsole keeps the images of erased rows.' } },
  { name: /^Zellij/i, choice: { reason: 'Zellij does not keep images in their cells.' } },
  { name: /^screen/i, choice: { reason: 'screen does not pass images on.' } },
  {
    name: /^tmux/i,
    choice: { reason: 'This tmux could not be asked about its terminal, as when it is on another machine.' },
  },
  { name: /^/, needsSixel: true, choice: { protocol: 'sixel' } },
];

/** Terminals that give no name, by their device attributes. */
const NAMES_BY_ATTRIBUTES: Record<string, string> = { '62;4;9;22': 'xterm.js', '62;1;4': 'Konsole' };

/** The environment is inherited by whatever runs inside a terminal, so it counts only when no name was given. */
export function terminalName({ name, attributes = [] }: Replies, env: Env): string {
  if (name) return name;
  if (env.TMUX) return 'tmux';
  if (env.ZELLIJ) return 'Zellij';
  if (env.STY || env.TERM?.startsWith('screen')) return 'screen';
  return NAMES_BY_ATTRIBUTES[attributes.join(';')] ?? env.TERM_PROGRAM ?? env.LC_TERMINAL ?? '';
}

export function isTmux(replies: Replies, env: Env): boolean {
  return terminalName(replies, env).startsWith('tmux');
}

export function chooseProtocol(replies: Replies, env: Env): Choice {
  const { tmux, attributes } = replies;
  if (!tmux) return lookUp(terminalName(replies, env), attributes);
  // Placeholders are text, so they are the only images that tmux can move and redraw.
  if (lookUp(tmux.terminal).protocol !== 'kitty') return { reason: 'Inside tmux, images need kitty or Ghostty.' };
  if (!tmux.passthrough) return { reason: 'tmux blocks images. Run `tmux set -g allow-passthrough all`.' };
  if (!tmux.trueColour) {
    return {
      reason: 'tmux would round the colours that name images. Add `set -as terminal-features ,*:RGB` to its settings.',
    };
  }
  return { protocol: 'kitty' };
}

function lookUp(name: string, attributes: readonly number[] = []): Choice {
  const hasSixel = attributes.slice(1).includes(SIXEL_ATTRIBUTE);
  const terminal = TERMINALS.find((row) => row.name.test(name) && (hasSixel || !row.needsSixel));
  return terminal?.choice ?? { reason: 'The terminal reports no image protocol.' };
}

/** iTerm2's version, which is empty where it is not known, or nothing for another terminal. */
export function itermVersion(replies: Replies, env: Env): string | undefined {
  const name = terminalName(replies, env);
  return /^iTerm/i.test(name) ? (/\d+\.[\d.]+/.exec(name)?.[0] ?? env.TERM_PROGRAM_VERSION ?? '') : undefined;
}

const XTERM_JS_FIRMWARE = 276;
const KITTY_FIRMWARE = 4000;

/**
 * What a narrower window does to long rows. xterm `cuts` them, and others that take its name do not give its version
 * twice. xterm.js `drifts`: it wraps them, and moves the cursor down also for the rows that it adds below it.
 * In kitty the cursor `sinks`: it stays behind when the rows below it scroll the window.
 */
export function reflowOf({ name, firmware }: Replies, env: Env): 'wraps' | 'cuts' | 'drifts' | 'sinks' {
  if (env.TERM === 'linux' || name === `XTerm(${firmware})`) return 'cuts';
  if (firmware === KITTY_FIRMWARE) return 'sinks';
  return firmware === XTERM_JS_FIRMWARE ? 'drifts' : 'wraps';
}
