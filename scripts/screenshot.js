// `npm run screenshot`: takes the demo through some steps, and saves what the terminal then shows.
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { withDemo } from './demo-terminal.js';

/** An image comes a moment after its text. A screen with a clock never stands still. */
const STILL = { forMs: 1500, tries: 4 };

const steps = [];
const step = (method) => (value) => void steps.push((terminal) => terminal[method](value));

function cells(text) {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999.');
  return Number(text);
}

const program = new Command('npm run screenshot --')
  .description('Saves a picture of the demo. --until, --type and --press can be repeated, and run in order.')
  .argument('<file>', 'the PNG to write')
  .option('--until <text>', 'wait until this shows', step('waitForText'))
  .option('--type <text>', 'type this', step('type'))
  .option('--press <key>', 'press a key, such as Enter, ArrowLeft or Control+t', step('press'))
  .option('--columns <number>', "the window's width", cells, 100)
  .option('--rows <number>', "the window's height", cells, 30)
  .option('--light', 'a light background')
  .parse();
const { columns, rows, light } = program.opts();

await withDemo({ columns, rows, theme: light ? 'light' : 'dark' }, async (terminal) => {
  await terminal.waitForText('Demo:');
  for (const take of steps) await take(terminal);
  const shoot = () => terminal.screenshot(program.args[0]);
  for (let [last, tries] = [await shoot(), STILL.tries]; tries > 0; tries--) {
    const next = await sleep(STILL.forMs).then(shoot);
    if (next.equals(last)) break;
    last = next;
  }
});
