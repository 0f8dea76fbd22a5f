import { loadSettings, settingsPath } from '../base/settings.ts';
import { wrapRow } from '../markdown/wrap.ts';
import { Media } from '../media/media.ts';
import { type Check, examine } from '../setup/doctor/examine.ts';
import { checkIterm } from '../setup/doctor/iterm.ts';
import { SAMPLE } from '../setup/doctor/math.ts';
import { chooseStyling, type Display } from '../terminal/display.ts';
import { Flush } from '../terminal/flush.ts';
import { probeStdout } from '../terminal/probe.ts';
import { safeText } from '../terminal/safe-text.ts';
import { paint } from '../terminal/style.ts';
import { EXIT } from './report.ts';

const COLOURS = { ok: paint.green, warn: paint.yellow, fail: paint.red, skip: paint.dim };
const INDENT = ' '.repeat(16);

const write = async (bytes: string) => void process.stdout.write(bytes);

export async function doctor({
  json,
  codexHome,
  host,
}: {
  json?: boolean;
  codexHome?: string;
  host?: string;
}): Promise<void> {
  if (host !== undefined)
    return report(await (await import('../setup/doctor/far-host.ts')).examineFarHost(process.env, host), json);
  const probe = probeStdout(process.env, true);
  const checkKeys = async () => {
    const { keys } = await loadSettings(process.env);
    if (keys) (await import('../ui/keys.ts')).rebind(keys, settingsPath(process.env));
  };
  const started = examine(process.env, probe, checkKeys, codexHome);
  // The terminal is in raw mode until it has answered.
  const display = await probe.catch(() => undefined);
  const pending = [...started, ...(display?.iterm === undefined ? [] : [{ name: 'iterm2', ...checkIterm(display) }])];
  await report(pending, json, display);
}

async function report(pending: readonly (Check | Promise<Check>)[], json?: boolean, display?: Display): Promise<void> {
  const flush = new Flush(display?.styling ?? chooseStyling({ NO_COLOR: process.env.NO_COLOR }, process.stdout));
  if (!json) for (const check of pending) for (const row of rowsOf(await check)) await write(`${flush.encode(row)}\n`);
  const checks = await Promise.all(pending);
  const named = (wanted: Check['status']) => checks.filter(({ status }) => status === wanted).map(({ name }) => name);
  const [failed, warned] = [named('fail'), named('warn')];
  if (failed.length > 0) process.exitCode = EXIT.failure;
  if (json) return write(`${JSON.stringify({ ok: failed.length === 0, checks })}\n`);
  if (display?.protocol) await showSample(display, flush);
  const verdict = failed.length > 0 ? `Failed: ${failed.join(', ')}.` : 'No check failed.';
  await write(`\n${verdict}${warned.length > 0 ? ` Warnings: ${warned.join(', ')}.` : ''}\n`);
}

const textWidth = () => Math.max(10, (process.stdout.columns || 80) - INDENT.length);

function rowsOf({ name, status, detail, remedy }: Check): string[] {
  const wrap = (text: string) => {
    const line = safeText(text.replace(/\s*\n\s*/g, ' '));
    return process.stdout.isTTY ? wrapRow(line, textWidth()) : [line];
  };
  const label = COLOURS[status](status.padEnd(6)) + paint.bold(name.padEnd(10));
  const rows = [...wrap(detail), ...(remedy ? wrap(remedy).map((row) => paint.cyan(row)) : [])];
  return rows.map((row, index) => (index === 0 ? label : INDENT) + row);
}

/** Only the user can tell whether an image really appears. */
async function showSample(display: Display, flush: Flush): Promise<void> {
  await flush.use(display);
  const media = new Media({ cell: display.cell, markers: flush.markers, env: process.env });
  const width = textWidth();
  try {
    await media.outcome(SAMPLE, width);
    const drawing = media.formula(SAMPLE, width);
    if (typeof drawing === 'string') return;
    await write(`${INDENT}If no integral appears below, set CODEXY_RICH_MEDIA=0.\n`);
    await write(drawing.rows.map((row) => `${flush.encode(INDENT + row)}\n`).join(''));
  } finally {
    await media.close();
  }
}
