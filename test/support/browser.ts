import { chromium } from 'playwright-core';
import { findProgram } from './needs.ts';

export function launchBrowser() {
  return chromium.launch({
    // The same Chromium without its windows opens a page in about half the time.
    executablePath: findProgram('chromium-headless-shell') ?? findProgram('chromium'),
    args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update', '--disable-lcd-text'],
  });
}
