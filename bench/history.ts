// `/history` on turns with a formula each, against `render` on the same answers. Each starts with no formula cached.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEY } from '../test/support/pty-terminal.ts';
import { seedTurns, withRig } from './chat/rig.ts';
import { CODEXY } from './support/home.ts';
import { timed } from './support/measure.ts';

const TURNS = 4000;
const WAIT_MS = 300_000;
const KITTY = { kind: 'kitty' };
const LAST = `echo: turn-${TURNS - 1}.`;
const formulaOf = (serial) => ` So $x_{${serial}}^2 + \\alpha$ holds.`;

async function measure(report, rig, id) {
  const withNoCache = (args, work) => {
    rmSync(join(rig.env.CODEXY_HOME, 'cache', 'formulas'), { recursive: true, force: true });
    return rig.inClient(CODEXY, args, work, KITTY);
  };
  const inHistory = (work) =>
    withNoCache(['resume', id], async (client) => {
      await client.until((screen) => screen.includes(LAST) && screen.includes('ready'), WAIT_MS);
      client.submit('/history');
      return work(client);
    });
  // This run also builds TeX's format, which the others then have.
  const stop = await inHistory(async (client) => {
    await client.until(/turn-\d{3}\./);
    client.write(KEY.escape);
    return timed(() => client.until('was stopped'));
  });
  const history = await inHistory((client) =>
    timed(() => client.untilGone(LAST).then(() => client.until(LAST, WAIT_MS))),
  );
  const file = join(rig.project, 'answers.md');
  writeFileSync(file, Array.from({ length: TURNS }, (_, at) => `echo: turn-${at}.${formulaOf(at)}`).join('\n\n'));
  const render = await withNoCache(['render', file], (client) => timed(() => client.until(LAST, WAIT_MS)));
  const ratio = (history / render).toFixed(2);
  report(`4,000 turns with a formula each: ${history.toFixed(0)} ms, render ${render.toFixed(0)} ms, ${ratio}×`);
  report(`from Esc to its stop: ${stop.toFixed(0)} ms`);
}

export async function run(report) {
  let id: string;
  await withRig(
    (rig) => measure(report, rig, id),
    async (rig) => {
      id = await seedTurns(rig, TURNS, formulaOf);
    },
  );
}
