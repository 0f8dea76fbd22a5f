// What is drawn around a box: delimiters, bars, radicals, braces and frames.
import { type Box, beside, blank, column, compose, heightOf, stack, stroke, textBox } from './box.ts';

// The top, the filling, the bottom and, for a brace, the middle.
const TALL = new Map(
  '(⎛⎜⎝ )⎞⎟⎠ [⎡⎢⎣ ]⎤⎥⎦ {⎧⎪⎩⎨ }⎫⎪⎭⎬ ⌊⎢⎢⎣ ⌋⎥⎥⎦ ⌈⎡⎢⎢ ⌉⎤⎥⎥ |│││ ‖║║║ ⟦╓║╙ ⟧╖║╜'
    .split(' ')
    .map((glyphs) => [glyphs.charAt(0), glyphs.slice(1)]),
);

export function delimiter(char: string, body: Box): Box {
  const glyphs = TALL.get(char);
  if (heightOf(body) === 1) return textBox(char);
  if (char === '⟨' || char === '⟩') {
    return column(body, (row, height) => {
      if (2 * row + 1 === height) return char;
      return 2 * row < height === (char === '⟨') ? '╱' : '╲';
    });
  }
  if (!glyphs) return textBox(char);
  return column(body, (row, height) => {
    if (row === 0 || row === height - 1) return glyphs.charAt(row === 0 ? 0 : 2);
    return (row === body.above && glyphs[3]) || glyphs.charAt(1);
  });
}

export function fractionBar(top: Box, bottom: Box, overhang: number): Box {
  return stack([top, stroke('───', Math.max(top.width, bottom.width) + 2 * overhang), bottom], 'centre', 1);
}

/** `index` is ordinary text, which stands above the hook. */
export function radical(body: Box, index: Box): Box {
  const tall = heightOf(body) > 1;
  const hook = Math.max(0, index.width - 1);
  const x = hook + (tall ? 2 : 1);
  const top = -body.above - 1;
  return compose([
    { box: index, x: 0, y: body.below - 1 },
    { box: textBox(tall ? '╲' : '√', 1), x: hook, y: body.below },
    { box: tall ? column(body, () => '│') : blank(0), x: x - 1, y: 0 },
    // Not underscores, which some terminals clip away at some font sizes.
    tall ? { box: stroke('┌──', body.width + 1), x: x - 1, y: top } : { box: stroke('▁▁▁', body.width), x, y: top },
    { box: body, x, y: 0 },
  ]);
}

export function horizontalBrace(width: number, under: boolean): Box {
  const inner = Math.max(0, width - 3);
  const [left, middle, right] = under ? '╰┬╯' : '╭┴╮';
  return textBox(`${left}${'─'.repeat(inner >> 1)}${middle}${'─'.repeat(inner - (inner >> 1))}${right}`, inner + 3);
}

export function frame(body: Box): Box {
  const side = column(body, () => '│');
  const width = body.width + 4;
  return stack([stroke('┌─┐', width), beside([side, blank(1), body, blank(1), side]), stroke('└─┘', width)], 'left', 1);
}
