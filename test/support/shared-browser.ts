import { afterAll, beforeEach } from 'vitest';
import { launchBrowser } from './browser.ts';
import { needPrograms } from './needs.ts';

/** One Chromium for all the tests of a file, which skip without it. Gives the way to get it within a test. */
export function shareBrowser() {
  let browser;
  beforeEach(async (context) => {
    needPrograms(context, 'chromium');
    browser ??= await launchBrowser();
  });
  afterAll(() => browser?.close());
  return () => browser;
}
