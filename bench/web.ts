// What a scroll and a live update of the trajectory page cost in Chromium, with 5,000 records and with 100,000.

import { launchBrowser } from '../test/support/browser.ts';
import { findProgram } from '../test/support/needs.ts';
import { manySections, openWebPage, sourceOf } from '../test/support/web-page.ts';

const SIZES = [5000, 100_000];
const ROUNDS = 3;
const STEPS = 20;

/** Frames come at a fixed rate, so the cost is the time that the page's thread was busy. */
async function costOf(page, step) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () =>
    1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = await busyMs();
    for (let index = 0; index < STEPS; index++) {
      await step(index);
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    }
    rounds.push(((await busyMs()) - start) / STEPS);
  }
  return rounds.sort((a, b) => a - b)[ROUNDS >> 1];
}

async function measure(browser, size) {
  const all = manySections(size + 3 * ROUNDS * STEPS * 10);
  let turns = size / 10;
  const source = sourceOf(all.slice(0, turns), { live: true });
  const { page, close } = await openWebPage(browser, source);
  /** Adds a turn, and waits until the page has changed. */
  async function update() {
    await page.evaluate(() => {
      window.changed = new Promise((done) => {
        const observer = new MutationObserver(() => done(observer.disconnect()));
        observer.observe(document.querySelector('.view'), { childList: true, attributes: true, subtree: true });
      });
    });
    source.state.patch({ sections: all.slice(0, ++turns) });
    await page.evaluate(() => window.changed);
  }
  const scroll = (index) =>
    page.evaluate(
      (share) => {
        const ledger = document.getElementById('ledger');
        ledger.scrollTop = share * ledger.scrollHeight;
      },
      (index * 0.37) % 1,
    );
  try {
    const following = await costOf(page, update);
    const scrolling = await costOf(page, scroll);
    await page.getByRole('listbox').getByRole('option').nth(15).click();
    const inspecting = await costOf(page, update);
    await page.keyboard.press('Escape');
    await page.keyboard.press('g');
    // Its edges would otherwise move all the time, whatever the size.
    await page.getByRole('button', { name: 'Pause' }).click();
    return {
      'a scroll to new rows': scrolling,
      'an update at the tail': following,
      'an update while a record is inspected': inspecting,
      'an update of the graph': await costOf(page, update),
    };
  } finally {
    await close();
  }
}

export async function run(report) {
  if (!findProgram('chromium')) return report('skipped: chromium is not on PATH');
  const browser = await launchBrowser();
  try {
    const [small, large] = [await measure(browser, SIZES[0]), await measure(browser, SIZES[1])];
    for (const [name, ms] of Object.entries(small)) {
      const costs = `${ms.toFixed(1)} ms at ${SIZES[0]} records, ${large[name].toFixed(1)} ms at ${SIZES[1]}`;
      report(`${name}: ${costs}, ratio ${(large[name] / ms).toFixed(2)}`);
    }
  } finally {
    await browser.close();
  }
}
