// `npm run record`: makes the README's recording of the demo.
// On Linux, Codex's warning is in it unless `bwrap` is on the PATH.
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { withDemo } from './demo-terminal.js';

const OUT = 'docs/images/demo.gif';
const FRAME_MS = 250;

const frames = [];

await withDemo({ columns: 100, rows: 30 }, async (terminal) => {
  const shoot = async (ms) => frames.push({ png: await terminal.screenshot(), ms });

  /** Films in real time until `text` shows. */
  async function film(text) {
    let isOver = false;
    const shown = terminal.waitForText(text).finally(() => {
      isOver = true;
    });
    const filming = async () => {
      while (!isOver) await Promise.all([shoot(FRAME_MS), sleep(FRAME_MS)]);
    };
    await Promise.all([shown, filming()]);
  }

  /** Presses a key, and stays for `ms` on the screen that has `text`. */
  async function show(key, text, ms) {
    if (key) await terminal.press(key);
    await terminal.waitForText(text);
    await sleep(1000);
    await shoot(ms);
  }

  await terminal.waitForText('expected 1.772454');
  await shoot(2500);
  await film('Run this command?');
  await show(undefined, 'Run this command?', 2500);
  await terminal.press('y');
  await film('1 file changed');
  // The diagram's source shows until it has been drawn.
  for (let tries = 60; (await terminal.lines()).join().includes('flowchart LR'); tries--) {
    if (tries === 0) throw new Error('The diagram was not drawn.');
    await sleep(500);
  }
  await show(undefined, '1 file changed', 3500);
  await show('Control+t', 'Ledger', 3000);
  await show('q', '1 file changed', 400);
  await show('ArrowLeft', 'Needs you', 1000);
  await show('Home', 'y approve', 3000);
  await show('Escape', '1 file changed', 400);
  await terminal.type('/rewind 1');
  await show(undefined, '/rewind 1', 800);
  await show('Enter', 'restore gauss.sh', 2500);
  await show('Enter', 'Restored 1 file', 2500);
});

const { size } = await sharp(
  frames.map(({ png }) => png),
  { join: { animated: true } },
)
  .gif({ delay: frames.map(({ ms }) => ms), dither: 0 })
  .toFile(OUT);
console.log(`Wrote ${OUT}: ${frames.length} frames, ${Math.round(size / 1024)} KiB.`);
