import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../../base/paths.ts';
import { Media } from '../../media/media.ts';
import { findProgram } from '../../media/tex/programs.ts';
import { type Display, richMediaOff } from '../../terminal/display.ts';
import { Flush } from '../../terminal/flush.ts';
import { type Finding, ok, skip, warn } from './finding.ts';
import { installCommand } from './install-command.ts';

export const SAMPLE = { tex: String.raw`\int_{-\infty}^{\infty} e^{-x^2}\,dx = \sqrt{\pi}`, display: true };

function install(part: 'tex' | 'poppler', env: Env): string {
  const command = installCommand(part, env);
  return command
    ? `Run \`${command}\`.`
    : `Install ${part === 'tex' ? 'TeX Live' : 'Poppler'} with your package manager.`;
}

export async function checkTex(env: Env, display: Display): Promise<Finding> {
  if (richMediaOff(env)) return skip('CODEXY_RICH_MEDIA is 0, so TeX is not run.', 'Unset it for typeset math.');
  const [pdflatex, poppler] = [findProgram('pdflatex', env), findProgram('pdftocairo', env)];
  const { engine, reason } = await typesetAfresh(env, display);
  if (engine === 'pdflatex') return ok(`${pdflatex} typeset a formula`);
  if (engine === 'text')
    return warn(`Neither TeX nor MathJax typeset a formula, so math is text. ${reason}`, 'Install codexy again.');
  const instead = 'MathJax typesets the math instead.';
  if (!pdflatex) return warn(`pdflatex was not found. ${instead}`, install('tex', env));
  if (!poppler) return warn(`${pdflatex} cannot be used without Poppler. ${instead}`, install('poppler', env));
  return warn(`${pdflatex} failed on a formula (${reason}). ${instead}`, install('tex', env));
}

/** With an empty cache, since an earlier image proves nothing about today's TeX. */
async function typesetAfresh(env: Env, { cell, styling }: Display) {
  const scratch = mkdtempSync(join(tmpdir(), 'codexy-doctor-'));
  const media = new Media({ cell, markers: new Flush(styling).markers, env: { ...env, CODEXY_HOME: scratch } });
  try {
    return await media.outcome(SAMPLE);
  } finally {
    await media.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
  }
}

export function checkPoppler(env: Env): Finding {
  const path = findProgram('pdftocairo', env);
  return path ? ok(path) : warn("pdftocairo was not found. It turns TeX's pages into images.", install('poppler', env));
}

export function checkTerminal(env: Env, { protocol, reason, cell, throughTmux, wasRefused }: Display): Finding {
  if (protocol) {
    const route = throughTmux ? ' through tmux' : '';
    return ok(`Images by the ${protocol} protocol${route}, in cells of ${cell.width} by ${cell.height} pixels`);
  }
  if (wasRefused) return warn('Images are off, so math is text.', 'See the iterm2 check.');
  const detail = `Images are off, so math is text. ${reason ?? ''}`.trim();
  if (richMediaOff(env)) return warn(detail, 'Unset it to see images.');
  if (!process.stdout.isTTY) return warn(detail, 'Run `codexy doctor` in your terminal, with no pipe, to check it.');
  return warn(detail, 'Use a terminal with iTerm2, kitty or sixel images, or name its protocol in CODEXY_IMAGES.');
}
