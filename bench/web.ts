// What a scroll of the trajectory page costs in Chromium, with 1,000 records and with 100,000.
import { findProgram } from '../test/support/needs.ts';
import { launchBrowser, manySections, openWebPage, sourceOf } from '../test/support/web-page.ts';

const SIZES = [1000, 100_000];
const ROUNDS = 3;
const SCROLLS = 40;

/** Frames come at a fixed rate, so the cost is the time that the page's thread was busy. */
async function measure(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () =>
    1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const start = await busyMs();
  let rows = 0;
  for (let scroll = 0; scroll < SCROLLS; scroll++) {
    const drawn = await page.evaluate(
      (share) => {
        const ledger = document.getElementById('ledger');
        ledger.scrollTop = share * ledger.scrollHeight;
        return new Promise((done) =>
          requestAnimationFrame(() => requestAnimationFrame(() => done(ledger.querySelectorAll('.ledger-row').length))),
        );
      },
      (scroll * 0.37) % 1,
    );
    rows = Math.max(rows, drawn);
  }
  return { ms: ((await busyMs()) - start) / SCROLLS, rows };
}

export async function run(report) {
  if (!findProgram('chromium')) return report('skipped: chromium is not on PATH');
  const browser = await launchBrowser();
  try {
    const costs = [];
    for (const size of SIZES) {
      const { page, close } = await openWebPage(browser, sourceOf(manySections(size)));
      const rounds = [];
      for (let round = 0; round < ROUNDS; round++) rounds.push(await measure(page));
      await close();
      const { ms, rows } = rounds.toSorted((a, b) => a.ms - b.ms)[ROUNDS >> 1];
      costs.push(ms);
      report(`${size} records: ${ms.toFixed(1)} ms for a scroll to new rows, at most ${rows} rows in the DOM`);
    }
    report(`ratio: ${(costs[1] / costs[0]).toFixed(2)}`);
  } finally {
    await browser.close();
  }
}
