import { CodexyError } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import type { CellStyle } from './drawing.ts';
import type { Replies, Rgb, Size } from './replies.ts';
import { type Choice, chooseProtocol, isTmux, itermVersion, PROTOCOLS, type Protocol, reflowOf } from './terminals.ts';
import { isLight, type Tints, tintsFor } from './tints.ts';

/** `plain` is for a pipe; `monochrome` keeps bold, underline and links, for NO_COLOR. */
export type Styling = 'colour' | 'monochrome' | 'plain';

/** What the output can show. */
export interface Display extends Choice {
  readonly styling: Styling;
  readonly cell: CellStyle;
  readonly background: Rgb;
  /** Missing where the terminal does not tell its background. */
  readonly tints?: Tints;
  readonly sixelColours: number;
  readonly throughTmux: boolean;
  readonly reflow: ReturnType<typeof reflowOf>;
  /** The version of iTerm2, where it is that. */
  readonly iterm?: string;
  /** The `reason` is the user's own answer to a dialog, which can be asked for again. */
  readonly wasRefused?: boolean;
}

export interface Output {
  readonly isTTY?: boolean;
  readonly columns?: number;
  readonly rows?: number;
}

const USUAL_CELL: Size = { width: 10, height: 20 };
/** For one stripe. All 256 would look little better and take three times as long. */
const MAX_SIXEL_COLOURS = 64;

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
    `Set it to ${PROTOCOLS.join(', ')}, or unset it.`,
  );
}

export function chooseStyling(env: Env, output: Output): Styling {
  if (!output.isTTY && !forcedProtocol(env)) return 'plain';
  return env.NO_COLOR ? 'monochrome' : 'colour';
}

export function chooseDisplay(replies: Replies, env: Env, output: Output): Display {
  const { width, height } = cellSize(replies, output) ?? USUAL_CELL;
  const ink = foreground(replies);
  return {
    ...choose(replies, env, output),
    styling: chooseStyling(env, output),
    cell: { width: Math.round(width), height: Math.round(height), foreground: ink },
    background: replies.background ?? (isLight(ink) ? [0, 0, 0] : [255, 255, 255]),
    tints:
      replies.background &&
      tintsFor(replies.background, /^(truecolor|24bit)$/.test(env.COLORTERM ?? '') || replies.deviceCell !== undefined),
    sixelColours: Math.min(replies.sixelColours || MAX_SIXEL_COLOURS, MAX_SIXEL_COLOURS),
    throughTmux: Boolean(output.isTTY) && isTmux(replies, env),
    reflow: reflowOf(replies, env),
    iterm: output.isTTY ? itermVersion(replies, env) : undefined,
    wasRefused: replies.imageRefusal !== undefined,
  };
}

function choose(replies: Replies, env: Env, output: Output): Choice {
  if (richMediaOff(env)) return { reason: 'CODEXY_RICH_MEDIA is 0.' };
  if (replies.imageRefusal) return { reason: replies.imageRefusal };
  const native = output.isTTY ? chooseProtocol(replies, env) : { reason: 'The output is not a terminal.' };
  const protocol = forcedProtocol(env) ?? native.protocol;
  if (!protocol) return native;
  if (protocol === 'sixel' && !forcedProtocol(env) && !isExact(cellSize(replies, output))) {
    return { reason: 'The terminal has sixel but does not report the size of its cells.' };
  }
  // A terminal that answers no query could never say that its dialog has closed.
  const asksPermission = protocol === 'iterm2' && native.asksPermission && replies.attributes !== undefined;
  return { protocol, asksPermission };
}

function cellSize({ deviceCell, cell, window }: Replies, { columns = 0, rows = 0 }: Output): Size | undefined {
  const fromWindow = window && { width: window.width / columns, height: window.height / rows };
  const plausible = (size?: Size) => size && size.width >= 3 && size.width < size.height && size.height <= 300;
  return [deviceCell, cell, fromWindow].find(plausible);
}

function isExact(size: Size | undefined): boolean {
  return Number.isInteger(size?.width) && Number.isInteger(size?.height);
}

function foreground({ foreground, background }: Replies): Rgb {
  if (foreground) return foreground;
  // With nothing known, a middle grey is the one colour that can be read on both black and white.
  if (!background) return [140, 140, 140];
  return isLight(background) ? [0, 0, 0] : [229, 229, 229];
}
