// A command in a pty, shown by xterm.js with its image addon in Chromium, for tests that need real pixels.
import { createRequire } from 'node:module';
import { spawn } from '@lydell/node-pty';
import { launchBrowser } from './browser.ts';

const { resolve } = createRequire(import.meta.url);

/** Gives cells a whole 9 pixels wide, as a native terminal has, so that images are not resampled. */
const FONT_SIZE = 14.95;

const THEMES = {
  dark: { background: '#15191f', foreground: '#dcdcdc' },
  light: { background: '#ffffff', foreground: '#1a1a1a', cursor: '#1a1a1a' },
};

/**
 * Options: `columns`, `rows`, `scale` (device pixels per point), `theme` (`dark` or `light`), `fontSize`, `cwd`,
 * and `env`, which is added to this process's. Call `close` when done.
 */
export async function openBrowserTerminal(command, args, options = {}) {
  const { columns = 80, rows = 24, scale = 1, theme = 'dark', fontSize = FONT_SIZE, cwd, env } = options;
  const browser = await launchBrowser();
  try {
    // The image addon draws in CSS pixels, so a dense screen is imitated by larger text and not by the page's scale.
    const pixels = fontSize * scale;
    const viewport = {
      width: Math.ceil(Math.max(120, columns) * pixels),
      height: Math.ceil(Math.max(60, rows) * pixels * 1.4),
    };
    const page = await browser.newPage({ viewport });
    // Chromium's trimming of CJK punctuation would push text off the grid of cells.
    await page.setContent('<body style="margin:0;text-spacing-trim:space-all"><div id="terminal"></div>');
    await page.addStyleTag({ path: resolve('@xterm/xterm/css/xterm.css') });
    for (const name of ['xterm', 'addon-image', 'addon-unicode11']) {
      await page.addScriptTag({ path: resolve(`@xterm/${name}`) });
    }
    await page.evaluate(startTerminal, { cols: columns, rows, fontSize: pixels, theme: THEMES[theme], scale });
    // Ink draws no live frames under CI, and a multiplexer's variables would turn images off.
    const { CI, TMUX, STY, ZELLIJ, NO_COLOR, ...inherited } = process.env;
    let child;
    await page.exposeFunction('toPty', (data) => child?.write(data));
    child = spawn(command, args, { cols: columns, rows, name: 'xterm-256color', cwd, env: { ...inherited, ...env } });
    return new BrowserTerminal(browser, page, child);
  } catch (error) {
    await browser.close();
    throw error;
  }
}

class BrowserTerminal {
  /** Everything that the command has written. */
  output = '';
  /** Resolves with the exit code. */
  exited;
  #browser;
  #page;
  #child;
  #running = true;
  #sent = 0;
  #writes = Promise.resolve();

  constructor(browser, page, child) {
    this.#browser = browser;
    this.#page = page;
    this.#child = child;
    child.onData((data) => {
      this.output += data;
      this.#writes = this.#writes.then(() => this.#forward()).catch(() => {});
    });
    this.exited = new Promise((done) =>
      child.onExit(({ exitCode }) => {
        this.#running = false;
        done(exitCode);
      }),
    );
  }

  async #forward() {
    const data = this.output.slice(this.#sent);
    this.#sent = this.output.length;
    if (data) await this.#page.evaluate((text) => new Promise((done) => term.write(text, done)), data);
  }

  type(text) {
    return this.#page.keyboard.type(text, { delay: 10 });
  }

  /** Takes Playwright's key names, such as `Enter` or `Control+c`. */
  press(key) {
    return this.#page.keyboard.press(key);
  }

  /** The scrollback and the screen. */
  async lines() {
    await this.#writes;
    return this.#page.evaluate(() => {
      const buffer = term.buffer.active;
      return Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true));
    });
  }

  async waitForText(text, timeoutMs = 45_000) {
    for (const deadline = Date.now() + timeoutMs; ; await this.#page.waitForTimeout(50)) {
      const screen = (await this.lines()).join('\n');
      if (screen.includes(text)) return;
      if (Date.now() > deadline) throw new Error(`${JSON.stringify(text)} did not appear in:\n${screen}`);
    }
  }

  async resize(columns, rows) {
    await this.#writes;
    await this.#page.evaluate((size) => term.resize(...size), [columns, rows]);
    this.#child.resize(columns, rows);
  }

  async scrollToLine(line) {
    await this.#writes;
    await this.#page.evaluate((to) => term.scrollToLine(to), line);
  }

  /** A PNG of exactly the grid of cells, in device pixels. It is also written to `path`, if given. */
  async screenshot(path) {
    await this.#writes;
    await this.#page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    return this.#page.screenshot({ path, clip: await this.#page.locator('.xterm-screen').boundingBox() });
  }

  async close() {
    if (this.#running) this.#child.kill('SIGKILL');
    await this.exited;
    await this.#browser.close();
  }
}

/** Runs in the page. */
function startTerminal({ scale, ...options }) {
  window.term = new Terminal({ ...options, fontFamily: 'DejaVu Sans Mono', scrollback: 10000, allowProposedApi: true });
  term.loadAddon(new ImageAddon.ImageAddon());
  term.loadAddon(new Unicode11Addon.Unicode11Addon());
  term.unicode.activeVersion = '11';
  term.open(document.getElementById('terminal'));
  term.onData((data) => toPty(data));
  term.parser.registerOscHandler(1337, (data) => {
    if (data !== 'ReportCellSize') return false;
    const { width, height } = document.querySelector('.xterm-screen').getBoundingClientRect();
    const points = [height / term.rows / scale, width / term.cols / scale].map((size) => size.toFixed(2));
    term.input(`\x1b]1337;ReportCellSize=${points.join(';')};${scale}\x1b\\`, false);
    return true;
  });
  term.focus();
}
