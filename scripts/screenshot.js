// `npm run screenshot`: takes the demo through some steps, and saves what the terminal then shows.
import { Command } from 'commander';
import { withDemo } from './demo-terminal.js';

const steps = [];
const step = (method) => (value) => void steps.push((terminal) => terminal[method](value));

const program = new Command('npm run screenshot --')
  .description('Saves a picture of the demo. --until, --type and --press can be repeated, and run in order.')
  .argument('<file>', 'the PNG to write')
  .option('--until <text>', 'wait until this shows', step('waitForText'))
  .option('--type <text>', 'type this', step('type'))
  .option('--press <key>', 'press a key, such as Enter, ArrowLeft or Control+t', step('press'))
  .option('--columns <number>', "the window's width", Number, 100)
  .option('--rows <number>', "the window's height", Number, 30)
  .option('--light', 'a light background')
  .parse();
const { columns, rows, light } = program.opts();

await withDemo({ columns, rows, theme: light ? 'light' : 'dark' }, async (terminal) => {
  await terminal.waitForText('Demo:');
  for (const take of steps) await take(terminal);
  await terminal.screenshot(program.args[0]);
});
