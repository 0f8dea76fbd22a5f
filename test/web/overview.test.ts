import { expect, test } from 'vitest';
import { axisOf } from '../../src/web/page/overview/axis.ts';
import { openTurns, runningTurn, START, tenSecondTurn } from '../support/timed-turns.ts';

const DAY = 86_400_000;

test('a long rest takes little of the axis, work keeps its proportions, and places lead back to times', () => {
  const axis = axisOf([
    [DAY, DAY + 20_000],
    [0, 4000],
    [6000, 10_000],
  ]);
  expect(axis.place(10_000) - axis.place(0)).toBe(10_000);
  expect(axis.place(DAY + 20_000) - axis.place(DAY)).toBe(20_000);
  expect(axis.place(DAY) - axis.place(10_000)).toBe(1500);
  for (const time of [5000, DAY / 2, DAY + 7]) expect(axis.time(axis.place(time))).toBeCloseTo(time);
});

test('the overview answers the mouse and the keys', async (context) => {
  const { page, show, selected } = await openTurns(context, [tenSecondTurn(1)]);
  const plot = page.getByRole('application', { name: 'Time overview' });
  const box = await plot.boundingBox();
  const LANE_Y = { model: 47, tool: 63, nested: 78 };
  const at = (ms, lane = 'model') => [box.x + ((ms + 100) / 10_200) * box.width, box.y + LANE_Y[lane]];
  const details = () => page.getByRole('tooltip').innerText();
  const inView = page.getByLabel('Time in view');
  async function drag(from, to, button = 'left') {
    await page.mouse.move(...at(from));
    await page.mouse.down({ button });
    await page.mouse.move(...at(to), { steps: 2 });
    await page.mouse.up({ button });
  }
  async function seconds() {
    const [text] = await page.getByLabel('Selected time').allInnerTexts();
    return text?.match(/\d\d\.\d{3}/g).map((second) => Math.round(second * 10) / 10);
  }

  await page.mouse.move(...at(1000));
  await expect.poll(details).toMatch(/Waiting for the first token.*10:00:00\.000.*10:00:02\.000.*2\.0 s/s);
  await page.mouse.move(...at(9000));
  await expect.poll(details).toMatch(/answer.*2026-03-01 10:00:08\.000.*decoding/s);
  const opacityAt = (ms) =>
    plot
      .locator('canvas')
      .evaluate((canvas, x) => canvas.getContext('2d').getImageData(x, 39, 1, 1).data[3], at(ms)[0] - box.x);
  await expect.poll(() => opacityAt(9500)).toBe(255);
  expect(await opacityAt(1000)).toBeLessThan(128);
  expect(await opacityAt(1000)).toBeGreaterThan(await opacityAt(5000));

  await page.mouse.click(...at(4500, 'nested'));
  await expect.poll(selected).toMatch(/grep of turn 1\b/);
  await drag(6000, 3000);
  await expect.poll(seconds).toEqual([3, 6]);
  await page.getByText('2 found').waitFor();
  await page.mouse.click(...at(1000), { button: 'right' });
  await expect.poll(seconds).toBeUndefined();

  // Zooming twofold at 4 s leaves 4 s under the pointer, and the pan then moves the view by 1 s.
  await page.mouse.move(...at(4000));
  await page.mouse.wheel(0, -240);
  await expect.poll(() => inView.innerText()).toMatch(/^10:00:01\.9\d\d .* 5\.1 s$/);
  await drag(4000, 6000);
  await expect.poll(seconds).toEqual([4, 5]);
  await drag(6000, 4000, 'right');
  await expect.poll(() => inView.innerText()).toMatch(/^10:00:02\.9\d\d .* 5\.1 s$/);
  expect(await seconds()).toEqual([4, 5]);

  const before = await inView.innerText();
  show([tenSecondTurn(0), tenSecondTurn(1), runningTurn(2)]);
  await page.keyboard.press('Escape');
  await expect.poll(seconds).toBeUndefined();
  await page.getByText('cell of turn 2').waitFor();
  expect(await inView.innerText()).toBe(before);

  await page.keyboard.press('Shift+ArrowRight');
  await expect.poll(seconds).toEqual([4, 4.3]);
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await expect.poll(details).toMatch(/cell of turn 2.*10:00:12\.400.*running/s);
  expect(await details()).not.toMatch(/Duration|Ended/);
  await page.keyboard.press('Escape');
  await page.keyboard.press('0');
  await inView.waitFor({ state: 'detached' });

  // With a day between two turns, each still has nearly half of the width.
  show([tenSecondTurn(1), tenSecondTurn(2, START + DAY)]);
  await page.getByText('answer of turn 2').waitFor();
  await page.mouse.click(box.x + box.width * 0.94, box.y + LANE_Y.model);
  await expect.poll(selected).toMatch(/answer of turn 2\b/);

  // A long thread opens on its latest 400 bars, and a turn has six.
  show(Array.from({ length: 360 }, (_, index) => tenSecondTurn(index + 1)));
  await page.goto(page.url().split('#')[0]);
  await expect.poll(() => inView.innerText()).toMatch(/^10:48:5.* – 11:00:0/);
  await page.getByRole('listbox', { name: 'Ledger' }).press('Home');
  await expect.poll(() => inView.innerText()).toMatch(/^09:59:/);
  await page.getByRole('button', { name: 'Show all' }).click();
  await inView.waitFor({ state: 'detached' });

  show([]);
  await page.getByText('No times were recorded.').waitFor();
});
