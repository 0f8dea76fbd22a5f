import { expect, test } from 'vitest';
import { openTurns, runningTurn, START, tenSecondTurn } from '../support/timed-turns.ts';

const turns = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => tenSecondTurn(first + index));
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const chip = (page, id) => page.locator(`#chip-${id}`);

async function isInSight(page, id) {
  const [inner, outer] = [
    await chip(page, id).boundingBox(),
    await page.getByRole('listbox', { name: 'Graph' }).boundingBox(),
  ];
  return inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

test('the legend, the statistics, live records and replay', async (context) => {
  const tokens = { input: 1500, cachedInput: 1000, output: 80, reasoning: 30, total: 1580 };
  const summary = { turns: 2, userMessages: 2, assistantMessages: 1, toolCalls: 3, badLines: 0, tokens };
  const { page, selected } = await openTurns(context, [tenSecondTurn(1), runningTurn(2)], { summary });
  await press(page, 'Graph');
  const litEdges = () =>
    page.locator('.graph-wire[data-dimmed=false]').evaluateAll((all) => all.map((wire) => wire.dataset.edge));
  const ALL = ['prompt', 'call', 'subcall', 'loop', 'prompt', 'call'];
  await expect.poll(litEdges).toEqual(ALL);
  await page.getByRole('button', { name: 'loop' }).hover();
  await expect.poll(litEdges).toEqual(['loop']);
  await press(page, 'call');
  await page.mouse.move(0, 0);
  await expect.poll(litEdges).toEqual(['call', 'call']);
  await press(page, 'call');
  await page.mouse.move(0, 0);
  await expect.poll(litEdges).toEqual(ALL);

  expect(await page.locator('.graph').getByLabel('Token buckets').textContent()).toBe(
    'TokensInput 500Cached input 1,000Output 50Reasoning 30',
  );
  const slowest = page.getByLabel('Slowest tools').getByRole('button');
  expect(await slowest.allTextContents()).toEqual(['cell 4.6 s', 'grep 1.0 s']);
  await slowest.last().click();
  await expect.poll(selected).toMatch(/grep of turn 1\b/);

  const motion = () =>
    chip(page, 'cell-2').evaluate((element) => element.getAnimations().map((each) => each.playState));
  await expect.poll(motion).toEqual(['running']);
  await press(page, 'Pause');
  await expect.poll(motion).toEqual(['paused']);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(motion).toEqual([]);
  await page.emulateMedia({ reducedMotion: 'no-preference' });

  await page.clock.install({ time: START });
  await page.clock.pauseAt(START + 3_600_000);
  const reached = () => page.locator('.graph-chip[data-dimmed=false]').count();
  async function expectHop(ms, from) {
    await expect.poll(reached).toBe(from);
    await page.clock.runFor(ms - 1);
    expect(await reached()).toBe(from);
    await page.clock.runFor(1);
    await expect.poll(reached).toBe(from + 1);
  }
  await press(page, 'Replay');
  const flight = await page.locator('.graph-packet').evaluate((packet) => packet.style.offsetPath);
  const wire = await page
    .locator('.graph-wire')
    .first()
    .evaluate((path) => {
      const probe = document.createElement('i');
      probe.style.offsetPath = `path("${path.getAttribute('d')}")`;
      return probe.style.offsetPath;
    });
  expect(flight).toMatch(/^path/);
  expect(flight).toBe(wire);
  await expectHop(1100, 1);
  await expectHop(400, 2);
  await press(page, '×2');
  await expectHop(550, 3);
  await press(page, 'Pause');
  await page.clock.runFor(5000);
  await press(page, '×4');
  await press(page, 'Pause');
  await expectHop(275, 4);
  await press(page, 'Stop');
  await expect.poll(reached).toBe(8);
});

test('a turn with no recorded end is unfinished, not interrupted', async (context) => {
  const { page } = await openTurns(context, [{ ...tenSecondTurn(1), state: 'interrupted', unfinished: true }]);
  await press(page, 'Graph');
  expect(await page.locator('.graph-band em').textContent()).toBe('unfinished');
});

test('following, the window, search, keys, zoom and pan', async (context) => {
  const { page, source, show, selected } = await openTurns(context, turns(101, 199), { hasEarlier: true });
  source.loadEarlier = async () => show(turns(1, 201), { hasEarlier: false });
  await press(page, 'Graph');
  const outside = () => page.getByLabel('Window').innerText();
  show(turns(101, 200));
  await expect.poll(() => isInSight(page, 'answer-200')).toBe(true);
  expect(await page.getByRole('listbox').getByRole('option').count()).toBe(400);
  expect(await outside()).toBe('400 records shown · 100 earlier, and more not loaded · 0 later');

  await page.mouse.move(500, 550);
  await page.mouse.wheel(0, -600);
  await page.getByRole('button', { name: 'Follow', pressed: false }).waitFor();
  const held = await chip(page, 'ask-198').boundingBox();
  show(turns(101, 201));
  await expect.poll(outside).toMatch(/ 5 later$/);
  expect(await chip(page, 'ask-198').boundingBox()).toEqual(held);

  await press(page, 'Earlier');
  await expect.poll(outside).toBe('400 records shown · 220 earlier · 385 later');
  await expect.poll(() => isInSight(page, 'ask-121')).toBe(true);
  await press(page, 'Later');
  await expect.poll(outside).toBe('400 records shown · 600 earlier · 5 later');
  await press(page, 'Follow');
  await expect.poll(() => isInSight(page, 'answer-201')).toBe(true);

  const matches = () => page.getByLabel('Matches').innerText();
  await page.getByRole('searchbox').fill('call_7x');
  await expect.poll(matches).toBe('1 of 1');
  await expect.poll(() => isInSight(page, 'cell-7')).toBe(true);
  await page.getByRole('searchbox').fill('grep-20');
  await expect.poll(matches).toBe('1 of 3');
  await page.keyboard.press('Shift+Enter');
  await expect.poll(selected).toMatch(/grep of turn 201\b/);
  await press(page, 'Next match');
  await expect.poll(selected).toMatch(/grep of turn 20\b/);
  await page.getByRole('searchbox').fill('');

  await chip(page, 'grep-20').click();
  await page.keyboard.press('ArrowUp');
  await expect.poll(selected).toMatch(/cell of turn 20\b/);

  const scale = () => page.getByLabel('Scale').innerText();
  const box = () => chip(page, 'cell-20').boundingBox();
  const before = await box();
  await page.mouse.move(before.x, before.y);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -120);
  await page.keyboard.up('Control');
  await expect.poll(scale).toBe('126%');
  expect(Math.hypot((await box()).x - before.x, (await box()).y - before.y)).toBeLessThan(1);
  await page.mouse.down();
  await page.mouse.move(before.x - 40, before.y - 70, { steps: 2 });
  await page.mouse.up();
  await expect.poll(async () => Math.round((await box()).y - before.y)).toBe(-70);
  await press(page, 'Fit width');
  await expect.poll(scale).toBe('100%');
  expect((await box()).x).toBeCloseTo(before.x);
});
