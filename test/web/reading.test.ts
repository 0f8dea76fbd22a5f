import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../src/base/store.ts';
import { trajectoryHtml } from '../../src/web/export.ts';
import { serveTrajectory } from '../../src/web/server.ts';
import { openCheckpointLab } from '../bridge/checkpoints/checkpoint-lab.ts';
import { writeBigRollout } from '../support/big-rollout.ts';
import { CODE_MODE_CONFIG } from '../support/code-mode.ts';
import { applyPatch, openLab, runCommand } from '../support/lab.ts';
import { shareBrowser } from '../support/shared-browser.ts';
import { START, tenSecondTurn } from '../support/timed-turns.ts';
import { manySections, openPage, sourceOf } from '../support/web-page.ts';

const browser = shareBrowser();

async function serve(source) {
  const server = await serveTrajectory(source);
  onTestFinished(server.close);
  return server.url;
}

async function save(lab, source) {
  const path = join(lab.root, 'thread.html');
  writeFileSync(path, await trajectoryHtml(source));
  return pathToFileURL(path).href;
}

async function open(url, options) {
  const { page, errors, close } = await openPage(browser(), await url, {
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    width: 1000,
    height: 700,
    ...options,
  });
  onTestFinished(close);
  return {
    page,
    errors,
    inspector: page.getByRole('complementary'),
    row: (text) => page.locator('[role=listbox] [role=option]', { hasText: text }),
    selected: () => page.locator('[role=option][aria-selected=true]').innerText(),
    press: (name) => page.getByRole('button', { name, exact: true }).first().click(),
    highlighted: () =>
      page.evaluate(() =>
        [...(CSS.highlights.get('match') ?? [])].map(({ startContainer, startOffset, endContainer, endOffset }) => {
          const range = new Range();
          range.setStart(startContainer, startOffset);
          range.setEnd(endContainer, endOffset);
          return range.toString();
        }),
      ),
    async drag(from, to) {
      const { x, y, width, height } = await page.locator('.overview-plot').boundingBox();
      await page.mouse.move(x + width * from, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + width * to, y + height / 2, { steps: 2 });
      await page.mouse.up();
    },
  };
}

test('Back, Forward and a reload keep the place and the theme, served and exported', async () => {
  const parent = tenSecondTurn(1);
  parent.records[2].threadIds = ['child'];
  const child = sourceOf([tenSecondTurn(7)], { thread: { id: 'child', name: 'The child' } });
  const source = Object.assign(sourceOf([parent]), { subagent: child });
  for (const url of [serve(source), save(await openLab(), source)]) {
    const { page, row, selected, press, drag, errors } = await open(url);
    const title = () => page.locator('h1').innerText();
    await row('cell of turn 1').click();
    await page.keyboard.press('t');
    await page.keyboard.press('Enter');
    await row('grep of turn 7').click();
    await drag(0.3, 0.6);
    await page.getByLabel('Search', { exact: true }).fill('grep');
    await page.getByRole('combobox').selectOption('tool');
    await press('Graph');
    const range = await page.getByLabel('Selected time').innerText();

    await page.reload();
    await page.getByRole('listbox', { name: 'Graph' }).waitFor();
    expect(await title()).toBe('The child');
    await expect.poll(selected).toContain('grep of turn 7');
    expect(await page.getByLabel('Selected time').innerText()).toBe(range);
    expect(await page.getByLabel('Search', { exact: true }).inputValue()).toBe('grep');
    expect(await page.getByRole('combobox').inputValue()).toBe('tool');
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('light');

    await page.goBack();
    await page.getByRole('listbox', { name: 'Ledger' }).waitFor();
    await page.evaluate(() => history.go(-5));
    await expect.poll(title).toBe('Made by hand');
    await expect.poll(selected).toContain('cell of turn 1');
    await page.goForward();
    await expect.poll(title).toBe('The child');
    await press('← Back');
    await expect.poll(selected).toContain('cell of turn 1');
    expect(errors).toEqual([]);
  }
});

test('search finds and highlights rows and outputs, colours have no codes, and a phone has room', async () => {
  const sections = manySections(20);
  const record = sections[0].records[3];
  record.state = record.item.state = 'failed';
  record.item.output = '\x1b]0;title\x0710%\r\x1b[1;31mFAIL\x1b[0m one \x1b[38;5;2mtest\nstill green\x1b[m';
  sections[0].records[4].item.output = `${'filler\n'.repeat(5000)}a needle here\nthe end`;
  const { page, row, inspector, highlighted, press } = await open(serve(sourceOf(sections)));
  await page.getByLabel('Search', { exact: true }).fill('Failed');
  await page.getByText('1 found', { exact: true }).waitFor();
  await expect.poll(highlighted).toEqual(['failed']);

  await row('record-3').click();
  const output = inspector.getByRole('region', { name: 'Output' });
  await expect.poll(() => output.locator('code').allTextContents()).toEqual(['FAIL one test', 'still green']);
  const colour = (text) => output.getByText(text, { exact: true }).evaluate((run) => getComputedStyle(run).color);
  expect([await colour('FAIL'), await colour('still green')]).toEqual(['rgb(255, 122, 128)', 'rgb(98, 210, 149)']);
  await page.getByLabel('Search', { exact: true }).fill('one');
  await expect.poll(highlighted).toContain('one');

  await page.getByLabel('Search', { exact: true }).fill('needle');
  await row('a needle here').click();
  const line = output.locator('[data-line="5001"]', { hasText: 'a needle here' });
  await expect.poll(async () => (await line.boundingBox()).y).toBeLessThan(700);

  await page.setViewportSize({ width: 390, height: 700 });
  await expect.poll(() => inspector.boundingBox()).toEqual({ x: 0, y: 0, width: 390, height: 700 });
  await press('Close the inspector');
  const edges = await page
    .locator('.toolbar > *')
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
  expect(Math.max(...edges)).toBeLessThan(390);
  expect((await page.locator('#ledger').boundingBox()).height).toBeGreaterThan(250);
});

test('a range over folded turns counts their records, and a thread that spans days shows dates', async () => {
  const { page, row, press, drag } = await open(
    serve(sourceOf([tenSecondTurn(1), tenSecondTurn(2, START + 86_400_000)], { spansDays: true })),
  );
  expect(await page.locator('.ledger-section .ledger-clock').allInnerTexts()).toEqual([
    '2026-03-01 10:00:00',
    '2026-03-02 10:00:00',
  ]);
  await press('Fold all');
  await drag(0.15, 0.3);
  await page.getByText('2 found', { exact: true }).waitFor();
  await row('grep of turn 1').waitFor();
});

async function sourceFor(lab, thread) {
  const source = await (await lab.host()).watch('trajectory', { thread });
  lab.onClose(() => source.close());
  return source;
}

test('a fresh page finds a word of the first of 2,000 turns, and is named by its prompt', async () => {
  const lab = await openLab();
  const { path, turns } = writeBigRollout(lab.home, { cwd: lab.project, bytes: 4e6, lines: 12 });
  expect(turns).toBeGreaterThan(2000);
  const source = await sourceFor(lab, path);
  const { page, row, inspector, selected, press, errors } = await open(serve(source));
  await page.getByLabel('Search', { exact: true }).fill('answer 0');
  await row('answer 0').click();
  await inspector.getByText('answer 0').waitFor();
  await page.getByText('1 found', { exact: true }).waitFor();
  expect(await page.locator('h1').innerText()).toBe('prompt 0');
  expect(source.get().sections.length).toBeLessThan(turns / 4);

  await page.getByText(/^Only turns 1–\d+$/).waitFor();

  await page.keyboard.press('Escape');
  await page.keyboard.press('}');
  await expect.poll(selected).toMatch(/prompt 1\d\d\b/);
  await page.keyboard.press('{');
  await expect.poll(selected).toContain('prompt 0');
  await page.locator('.overview-plot').press('+');
  const inView = () => page.getByLabel('Time in view').allTextContents();
  const zoomed = await inView();
  await press('↓ Latest');
  await row(`answer ${turns}`).waitFor();
  await expect.poll(inView).not.toEqual(zoomed);
  // The address alone leads back to a record that is no longer loaded.
  const again = await open(page.url());
  await expect.poll(again.selected).toContain('prompt 0');
  await expect.poll(selected).toContain('prompt 0');
  expect([...errors, ...again.errors]).toEqual([]);
});

test('a search shows its progress, and Stop ends it and keeps what it found', async () => {
  const source = sourceOf(manySections(10), { hasEarlier: true });
  const { watch } = source;
  let running = 0;
  source.watch = async (name, input) => {
    const pass = await watch(name, input);
    if (name !== 'trajectorySearch') return pass;
    running++;
    return Object.assign(new Store({ ...pass.get(), progress: 0.4 }), { close: () => running-- });
  };
  const { page, row, press } = await open(serve(source));
  await page.getByLabel('Search', { exact: true }).fill('record-3');
  await page.getByText('1 found so far').waitFor();
  expect(await page.getByRole('progressbar').getAttribute('value')).toBe('0.4');
  await press('Graph');
  await page.getByText('1 of 1 in what is loaded').waitFor();
  await press('List 1 found so far');
  await press('Stop the search');
  await page.getByText('Stopped at 40%').waitFor();
  await expect.poll(() => running).toBe(0);
  expect(await row('record-3').count()).toBe(1);
});

test('the summary, the failures, a turn’s diff and a file’s calls, served and exported', async () => {
  const check = runCommand('grep -q fixed a.txt && test -d .', { login: false });
  const patch = applyPatch('*** Update File: a.txt\n@@\n-broken\n+fixed');
  const steps = [check, patch, check, runCommand('echo made > b.txt; exit 3', { login: false }), 'Done.'];
  const { lab, openTask } = await openCheckpointLab({ 'a.txt': 'broken\n' }, { 'fix it': steps });
  const task = await openTask();
  const { id } = await task.turn('fix it');
  const source = await sourceFor(lab, task.thread);
  await expect.poll(async () => (await source.call('readTurnChanges', { sectionId: id })).files).toHaveLength(2);
  for (const url of [await serve(source), await save(lab, source)]) {
    const { page, inspector, selected, press, errors } = await open(url);
    await press('Summary');
    const failed = page.getByRole('region', { name: 'What failed' });
    await expect.poll(() => failed.innerText()).toMatch(/no later pass.*exit 3.*passed later.*grep -q/s);
    await page.getByRole('region', { name: 'Statistics' }).getByText('Tool calls').waitFor();
    await press('See the pass');
    await expect.poll(() => inspector.innerText()).toMatch(/Exit code\s+0/);

    await press('Next failure');
    await expect.poll(selected).toContain('exit 3');
    await page.keyboard.press('[');
    await expect.poll(selected).toMatch(/grep -q.*failed/s);
    await page.getByText('Failure 1 of 2').waitFor();
    await press('Failed');
    await page.getByText('2 found', { exact: true }).waitFor();

    await page.keyboard.press('d');
    await expect.poll(() => inspector.locator('.diff-added').allInnerTexts()).toEqual(['+fixed', '+made']);
    await press('Calls on a.txt');
    await page.getByText('1 found', { exact: true }).waitFor();
    await press('Clear the file');
    await press('Files');
    await page.getByRole('button', { name: /1 call.*a\.txt/ }).click();
    await page.getByText('1 found', { exact: true }).waitFor();
    expect(errors).toEqual([]);
  }
});

test('a code-mode row says what its calls did', async () => {
  const cell = (reply) => reply.callCustom('exec', "await tools.exec_command({ cmd: 'echo ' + 'hello' });");
  const lab = await openLab({ go: [cell, 'Done.'] }, CODE_MODE_CONFIG);
  const { page } = await open(serve(await sourceFor(lab, await lab.newThread('go'))));
  await expect.poll(() => page.locator('.ledger-summary[data-kind=tool]').innerText()).toBe('echo hello');
});
