import { CodexyError } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import type { CellStyle } from './drawing.ts';
import type { Styling } from './flush.ts';
import type { Replies, Rgb, Size } from './replies.ts';

export type Protocol = 'iterm2';

/** What the output can show. */
export interface Display {
  readonly styling: Styling;
  readonly protocol: Protocol | undefined;
  readonly cell: CellStyle;
}

export interface Output {
  readonly isTTY?: boolean;
  readonly columns?: number;
  readonly rows?: number;
}

const PROTOCOLS: readonly Protocol[] = ['iterm2'];
const SIXEL_ATTRIBUTE = 4;

/** Terminals by the name that they give. The first match wins, and one that is not here gets text. */
const TERMINALS: { name: RegExp; protocol: Protocol; needsAttribute?: number }[] = [
  { name: /^(iTerm|WezTerm|mintty|mlterm)/i, protocol: 'iterm2' },
  // xterm.js draws only with its image addon, which shows itself by adding sixel to the attributes.
  { name: /^(xterm\.js|vscode)/i, protocol: 'iterm2', needsAttribute: SIXEL_ATTRIBUTE },
];

export function richMediaOff(env: Env): boolean {
  return env.CODEXY_RICH_MEDIA === '0';
}

/** The protocol that CODEXY_IMAGES asks for. */
export function forcedProtocol(env: Env): Protocol | undefined {
  if (!env.CODEXY_IMAGES || richMediaOff(env)) return undefined;
  const protocol = PROTOCOLS.find((name) => name === env.CODEXY_IMAGES?.toLowerCase());
  if (protocol) return protocol;
  throw new CodexyError(
    'bad_setting',
    `CODEXY_IMAGES is ${JSON.stringify(env.CODEXY_IMAGES)}, which is not an image protocol.`,
    `Set it to ${PROTOCOLS.join(' or ')}, or unset it.`,
  );
}

export function chooseStyling(env: Env, output: Output): Styling {
  if (!output.isTTY && !forcedProtocol(env)) return 'plain';
  return env.NO_COLOR ? 'monochrome' : 'colour';
}

export function chooseDisplay(replies: Replies, env: Env, output: Output): Display {
  return {
    styling: chooseStyling(env, output),
    protocol: forcedProtocol(env) ?? (output.isTTY && !richMediaOff(env) ? nativeProtocol(replies, env) : undefined),
    cell: { ...cellSize(replies, output), foreground: foreground(replies) },
  };
}

function nativeProtocol({ name, attributes }: Replies, env: Env): Protocol | undefined {
  // The environment is inherited by whatever runs inside a terminal, so it counts only when no name was given.
  if (!name && (env.TMUX || env.ZELLIJ || env.STY)) return undefined;
  const identity = name ?? env.TERM_PROGRAM ?? env.LC_TERMINAL ?? '';
  const terminal = TERMINALS.find((candidate) => candidate.name.test(identity));
  if (terminal?.needsAttribute && !attributes?.includes(terminal.needsAttribute)) return undefined;
  return terminal?.protocol;
}

function cellSize({ deviceCell, cell, window }: Replies, { columns = 0, rows = 0 }: Output): Size {
  const fromWindow = window && { width: window.width / columns, height: window.height / rows };
  const plausible = (size?: Size) => size && size.width >= 3 && size.width < size.height && size.height <= 300;
  const { width, height } = [deviceCell, cell, fromWindow].find(plausible) ?? { width: 10, height: 20 };
  return { width: Math.round(width), height: Math.round(height) };
}

function foreground({ foreground, background }: Replies): Rgb {
  if (foreground) return foreground;
  // With nothing known, a middle grey is the one colour that can be read on both black and white.
  if (!background) return [140, 140, 140];
  return background[0] + background[1] + background[2] > 384 ? [0, 0, 0] : [229, 229, 229];
}
