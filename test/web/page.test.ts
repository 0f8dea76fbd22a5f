import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { trajectoryHtml } from '../../src/web/export.ts';
import { writeBigRollout } from '../support/big-rollout.ts';
import { applyPatch, openLab, runCommand } from '../support/lab.ts';
import { shareBrowser } from '../support/shared-browser.ts';
import { SUBAGENT_CONFIG, SUBAGENT_TURNS, spawnTree } from '../support/subagents.ts';
import { manySections, openPage, openWebPage, sourceOf } from '../support/web-page.ts';

const browser = shareBrowser();

async function sourceFor(lab, thread) {
  const source = await (await lab.host()).watch('trajectory', { thread });
  lab.onClose(() => source.close());
  return source;
}

async function drive(opening) {
  const opened = await opening;
  onTestFinished(opened.close);
  const { page } = opened;
  const ledger = page.getByRole('listbox', { name: 'Ledger' });
  return {
    ...opened,
    ledger,
    inspector: page.getByRole('complementary'),
    rowsWith: (text) => ledger.getByRole('option').filter({ hasText: text }),
    // By its whole summary: the rows of an earlier scroll position stay for a frame, and "record-9" is in "record-99".
    row: (summary) => ledger.getByRole('option').filter({ has: page.getByText(summary, { exact: true }) }),
    press: (name) => page.getByRole('button', { name, exact: true }).first().click(),
    scrollTo: (top) => ledger.evaluate((list, top) => list.scrollTo({ top }), top),
  };
}

const served = (source, options) => drive(openWebPage(browser(), source, options));

async function exported(lab, source, options) {
  const path = join(lab.root, 'the 线程.html');
  writeFileSync(path, await trajectoryHtml(source));
  return drive(openPage(browser(), pathToFileURL(path).href, options));
}

test('math keeps its lines, and has the macros of earlier records, units and diagrams', async () => {
  const [section] = manySections(10);
  const answer = (record, text) => ({
    ...record,
    kind: 'assistant',
    item: { ...record.item, kind: 'assistant', text },
  });
  const text = String.raw`$\overline{z}$ $\underline{u}$ $\cancel{c}$ $\boxed{b}$ $\mathscr{L}$ $\def\own{k}$ $\Fq \own \old$
$\SI{9.81}{\metre\per\second\squared}$ $\slashed{D}$ $\mbox{if } x \in \Q$ $\htmlId{a}{5%}$ $\text{a < b, \si{m^2}}$

$$\begin{tikzcd} A \arrow[r, "f"] \arrow[d, "g"] & B \arrow[dl, dashed] \\ C \end{tikzcd}$$`;
  const records = [
    answer(section.records[0], String.raw`$\newcommand{\Fq}{\mathbb{F}_q}$`),
    answer(section.records[1], text),
    answer(section.records[2], String.raw`$\renewcommand{\Fq}{later}$`),
  ];
  const earlierMacros = { '\\old': { body: 'w', count: 0 } };
  const { page, row, inspector, errors } = await served(sourceOf([{ ...section, records }], { earlierMacros }));
  await row('record-1').click();
  await inspector.locator('mtable').first().waitFor();
  const formulas = inspector.locator('.formula');
  expect(await formulas.count()).toBe(12);
  expect(await inspector.locator('.formula > math').count()).toBe(12);
  expect((await formulas.nth(5).textContent()).normalize('NFKC')).toBe('Fqkw');
  const marks = await page.evaluate(() =>
    [...document.querySelectorAll('.formula')].slice(0, 4).map((formula) =>
      [...formula.querySelectorAll('*')].flatMap((element) => {
        const { borderTopWidth, borderBottomWidth, clipPath } = getComputedStyle(element);
        const drawn = {
          top: borderTopWidth !== '0px',
          bottom: borderBottomWidth !== '0px',
          strike: clipPath !== 'none',
        };
        return Object.keys(drawn).filter((name) => drawn[name]);
      }),
    ),
  );
  expect(marks).toEqual([['top'], ['bottom'], ['strike'], ['top', 'bottom']]);
  expect(errors).toEqual([]);
});

test('a thread full of HTML stays text, served and exported, and the export asks for nothing', async () => {
  const tags = '</script><!--<script>window.ran = 1</script><img src=x onerror="window.ran = 1">';
  const answer = `**Answer** $a_1 * b_2$ costs $5\n\n${tags}\n\n[run](javascript:window.ran=1) ![far](https://example.test/a.png) $\\href{https://example.test}{x}$`;
  const lab = await openLab({
    [tags]: [runCommand(`echo '${tags}'`), applyPatch(`*** Add File: a.html\n+${tags}`), answer],
  });
  const picture = join(lab.project, 'dot.png');
  await sharp({ create: { width: 30, height: 20, channels: 3, background: 'red' } }).toFile(picture);
  const thread = await lab.newThread(tags);
  await lab.codex(['exec', '--skip-git-repo-check', 'resume', thread, 'a red dot', '-i', picture]);
  const source = await sourceFor(lab, thread);
  const options = { permissions: ['clipboard-read', 'clipboard-write'] };

  for (const isExport of [false, true]) {
    const { page, rowsWith, inspector, press, errors, requests } = await (isExport
      ? exported(lab, source, options)
      : served(source, options));
    await rowsWith('a red dot').first().waitFor();
    const tagged = await rowsWith('window.ran').all();
    expect(tagged.length).toBeGreaterThanOrEqual(3);
    for (const each of tagged) {
      await each.click();
      await expect.poll(() => inspector.innerText()).toContain('window.ran = 1');
      expect(await page.locator('#root :is(img, script)').count()).toBe(0);
    }
    await rowsWith('Answer').click();
    await inspector.locator('math msub').first().waitFor();
    expect(await inspector.locator('strong').innerText()).toBe('Answer');
    expect(await inspector.innerText()).toContain(`costs $5\n\n${tags.replace(/<img.*/, 'Picture: x')}`);
    expect(await inspector.locator('[href]').allInnerTexts()).toEqual(['Picture: far']);
    await press('Copy');
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(answer);
    await press('Raw JSON');
    await expect
      .poll(() => inspector.locator('.json-tree').allInnerTexts())
      .toContainEqual(expect.stringContaining('type: "response_item"'));
    await press('Raw JSON');

    await rowsWith('a red dot').first().click();
    await press('Picture 1');
    await expect
      .poll(() =>
        page
          .getByRole('dialog')
          .locator('img')
          .evaluate((image) => image.naturalWidth),
      )
      .toBe(30);
    await page.keyboard.press('Escape');
    await expect.poll(() => page.getByRole('dialog').count()).toBe(0);

    expect(await page.getByText('holds the whole conversation').count()).toBe(Number(isExport));
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    expect(errors).toEqual([]);
    const [own] = page.url().split('#');
    expect(requests.filter((url) => (isExport ? url !== own : !url.startsWith(own)))).toEqual([]);
  }
});

test('an answer shows references, footnotes, alerts and nested blocks', async () => {
  const text = [
    'Read [the guide][g] on pkg/__init__.py, &frac12; of 2*n*m.[^n] Press <kbd>Esc</kbd>.',
    '> [!WARNING]\n> Careful.',
    `3. one\n   - [x] in\n7. two\n\n   \`\`\`js\n${'   a();\n'.repeat(30)}   \`\`\``,
    '| a |\n|-|\n| `b \\| c` |',
    '[g]: https://example.test/g\n[^n]: A note.',
  ].join('\n\n');
  const sections = manySections(10);
  sections[0].records[9].item.text = text;
  const { row, inspector, errors } = await served(sourceOf(sections));
  await row('record-9').click();
  const texts = (selector) => inspector.locator(`.markdown ${selector}`).allInnerTexts();
  await expect.poll(() => texts('> p')).toEqual(['Read the guide on pkg/__init__.py, ½ of 2*n*m.[1] Press Esc.']);
  expect(await texts('a[href="https://example.test/g"]')).toEqual(['the guide']);
  expect(await texts('[data-alert=Warning] p')).toEqual(['Warning', 'Careful.']);
  expect(await texts('li[value="3"] ul li')).toEqual(['in']);
  expect(await texts('li[value="7"] pre')).toHaveLength(1);
  expect(await texts('pre code')).toEqual(Array(30).fill('a();'));
  expect(await texts('td code')).toEqual(['b | c']);
  expect(await texts('.footnotes li[value="1"]')).toEqual(['A note.']);
  expect(errors).toEqual([]);
});

test('a subagent opens its own trajectory, with a way back, served and exported', async () => {
  const lab = await openLab({ ...SUBAGENT_TURNS }, SUBAGENT_CONFIG);
  const { root, child, grandchild } = await spawnTree(lab, 'v1');
  const source = await sourceFor(lab, root);
  for (const open of [() => served(source), () => exported(lab, source)]) {
    const { page, rowsWith, inspector, errors } = await open();
    const shows = (id) => expect.poll(() => page.locator('.identity').innerText()).toContain(id);
    await rowsWith('spawn').first().click();
    await inspector.getByRole('button', { name: 'Open subagent' }).click();
    await shows(child);
    await rowsWith('spawn').first().click();
    await page.keyboard.press('Enter');
    await shows(grandchild);
    await page.keyboard.press('Backspace');
    await shows(child);
    await page.getByRole('button', { name: 'Back' }).click();
    await shows(root);
    await expect.poll(() => inspector.innerText()).toContain(child);
    expect(errors).toEqual([]);
  }
});

test('it opens at the tail, follows until scrolled up, and loads earlier pages without a jump', async () => {
  const lab = await openLab();
  const { id, path, turns } = writeBigRollout(lab.home, { cwd: lab.project, bytes: 3e6 });
  const source = await sourceFor(lab, path);
  const { page, ledger, rowsWith, row, press, scrollTo, errors } = await served(source);
  const height = () => ledger.evaluate((list) => list.scrollHeight);
  const gap = () => ledger.evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight);
  const say = (prompt) => lab.codex(['exec', '--skip-git-repo-check', 'resume', id, prompt]);
  await row(`answer ${turns}`).waitFor();
  await expect.poll(() => page.locator('.totals').innerText()).toContain(`Turns\n${turns + 1}`);
  await expect(trajectoryHtml(source, 1e6)).rejects.toMatchObject({ code: 'export_too_large' });
  expect(source.get().hasEarlier).toBe(true);

  await say('first');
  await row('echo: first').waitFor();
  await expect.poll(gap).toBe(0);

  await scrollTo(1000);
  await page.getByRole('button', { name: 'Latest' }).waitFor();
  const anchor = rowsWith(/prompt \d+/).nth(2);
  await anchor.click();
  const place = () => ledger.getByRole('option', { selected: true }).boundingBox();
  const before = await place();
  for (const change of [() => say('second'), () => press('↑ Load earlier records')]) {
    const old = await height();
    await change();
    await expect.poll(height).toBeGreaterThan(old);
    await expect.poll(place).toEqual(before);
  }

  await expect
    .poll(async () => {
      await scrollTo(0);
      return row('prompt 0').count();
    })
    .toBe(1);
  await press('↓ Latest');
  await row('echo: second').waitFor();
  expect(errors).toEqual([]);
});

test('a clipped output is read whole when it is inspected', async () => {
  const lab = await openLab();
  const { path } = writeBigRollout(lab.home, { cwd: lab.project, bytes: 1, hugeLineBytes: 2e6, hugeLineAt: 1 });
  const source = await sourceFor(lab, path);
  await source.call('loadAllRecords');
  expect(
    source
      .get()
      .sections.at(-1)
      .records.some(({ item }) => item.clipped),
  ).toBe(true);
  const { rowsWith, inspector } = await served(source);
  await rowsWith('rg answer').last().click();
  await inspector.getByRole('button', { name: /Show more \([12],\d{3},\d{3} characters left/ }).waitFor();
  expect(await inspector.innerText()).not.toContain('cut short');
});

test('100,000 records keep a bounded number of rows, and the keys select, fold and search', async () => {
  const summary = { turns: 1, userMessages: 1, assistantMessages: 1, ownTokens: 300, inheritedTokens: 200 };
  const { page, ledger, row, inspector, scrollTo, errors } = await served(sourceOf(manySections(100_000), { summary }));
  await expect.poll(() => page.locator('.totals').innerText()).toContain('Own\n300\nInherited\n200');
  const { keyboard } = page;
  const selected = () => ledger.getByRole('option', { selected: true }).innerText();
  for (const turn of [9999, 0, 5000, 0]) {
    await scrollTo(turn * 11 * 28);
    await row(`record-${turn * 10 + 9}`).waitFor();
    expect(await page.locator('.ledger-row').count()).toBeLessThan(60);
  }

  const { x, y, width, height } = await page.locator('.overview-pane canvas').boundingBox();
  await page.mouse.move(x + width * 0.5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.55, y + height / 2, { steps: 2 });
  await page.mouse.up();
  // The overview opens on its latest 400 records, and the drag covers a twentieth of it.
  await page.getByText(/^2\d found$/).waitFor();
  await page.getByRole('button', { name: 'Clear the range' }).click();
  await ledger.focus();

  for (const key of ['Home', 'ArrowDown', 'j']) await keyboard.press(key);
  await expect.poll(selected).toMatch(/record-1\b/);
  await expect.poll(() => inspector.innerText()).toContain('800 ms');
  for (const key of ['Home', 'ArrowLeft', 'ArrowDown']) await keyboard.press(key);
  await expect.poll(selected).toMatch(/Turn 2\b/);

  await keyboard.press('/');
  await keyboard.insertText('record-4321');
  await page.getByText('11 found', { exact: true }).waitFor();
  await row('record-43215').click();
  await keyboard.press('Escape');
  await row('record-43209').waitFor();
  await expect.poll(selected).toContain('record-43215');
  await keyboard.press('Escape');
  await inspector.waitFor({ state: 'detached' });

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await keyboard.press('t');
  await expect.poll(background).not.toBe(dark);
  await keyboard.press('?');
  await page.getByRole('dialog', { name: 'Keys' }).waitFor();
  expect(errors).toEqual([]);
});
