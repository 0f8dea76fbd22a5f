import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { trajectoryHtml } from '../../src/web/export.ts';
import { launchBrowser } from '../support/browser.ts';
import { openLab } from '../support/lab.ts';
import { needPrograms } from '../support/needs.ts';
import { RED, solid, twoPagePdf } from '../support/pictures.ts';
import { openPage, openWebPage } from '../support/web-page.ts';

const ANSWER = `Figures: ![plot](图%201.png) ![paper][p] <img src="gone.png" alt="gone"> ![far](https://example.test/a.png)

[p]: paper.pdf

\`\`\`mermaid
flowchart LR
  a[Parse] --> b[Draw]
\`\`\`

\`\`\`dot
digraph { broken ->
\`\`\`

$\\newcommand{\\Fq}{\\mathbb{F}_q}$ Over $\\Fq$.`;

test("the page and the export draw an answer's pictures, PDFs and diagrams, and fetch nothing", async (context) => {
  needPrograms(context, 'chromium', 'pdftocairo');
  const lab = await openLab({ draw: ANSWER });
  await solid(30, 20, RED).toFile(join(lab.project, '图 1.png'));
  writeFileSync(join(lab.project, 'paper.pdf'), twoPagePdf());
  const source = await (await lab.host()).watch('trajectory', { thread: await lab.newThread('draw') });
  const browser = await launchBrowser();
  lab.onClose(() => Promise.all([browser.close(), source.close()]));
  const file = join(lab.root, 'out.html');
  writeFileSync(file, await trajectoryHtml(source));

  for (const open of [() => openWebPage(browser, source), () => openPage(browser, pathToFileURL(file).href)]) {
    const { page, errors, requests, close } = await open();
    await page.getByRole('option').filter({ hasText: 'Figures' }).click();
    const shown = page.locator('.figure > button img:visible');
    const drawn = () => shown.evaluateAll((all) => all.map(({ alt, naturalWidth }) => naturalWidth > 0 && alt));
    await expect.poll(drawn).toEqual(['plot', 'paper', 'Diagram']);
    const text = await page.locator('.markdown').innerText();
    expect(text).toMatch(/no such file[^]*broken ->[^]*Not drawn/);
    expect(text).not.toContain('\\Fq');
    expect([errors, requests.filter((url) => url.includes('example.test'))]).toEqual([[], []]);
    await close();
  }
});
