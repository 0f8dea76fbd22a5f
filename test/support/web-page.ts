// The trajectory page in Chromium. It is served from the bundle, so `npm run build` comes first.
import { Store } from '../../src/base/store.ts';
import { findIn } from '../../src/trajectory/filter.ts';
import { surveyOf } from '../../src/trajectory/survey.ts';
import { serveTrajectory } from '../../src/web/server.ts';

/** `errors` collects what the page throws or logs as an error, and `requests` each address that it asks for. */
export async function openPage(browser, url, { theme = 'dark', width = 1360, height = 820, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width, height }, colorScheme: theme, ...options });
  const errors = [];
  const requests = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(url);
  await page.getByRole('listbox', { name: 'Ledger' }).waitFor();
  return { page, errors, requests, close: () => page.close() };
}

/** Serves a trajectory source and opens it. `close` ends the page and the server. */
export async function openWebPage(browser, source, options) {
  const server = await serveTrajectory(source);
  const opened = await openPage(browser, server.url, options);
  return { ...opened, url: server.url, close: () => opened.close().finally(server.close) };
}

/** A source of sections made by hand, for sizes and times that no scripted turn gives. `state.patch` changes it. */
export function sourceOf(sections, more = {}) {
  const thread = { name: 'Made by hand' };
  const state = new Store({ thread, sections, hasEarlier: false, live: false, counted: 1, warnings: [], ...more });
  const rows = {
    loadEarlierRecords: () => source.loadEarlier?.(),
    readRecord: () => ({ raw: '', pictures: [] }),
    readTurnChanges: () => ({ files: [], patch: '' }),
  };
  const passes = { trajectorySurvey: surveyOf, trajectorySearch: findIn };
  const source = {
    state,
    get: state.get,
    subscribe: state.subscribe,
    call: async (name) => rows[name]?.(),
    async watch(name, input) {
      if (name === 'subagentTrajectory') return source.subagent;
      const pass = new Store({ ...passes[name](state.get().sections, input), progress: 1 });
      return { get: pass.get, subscribe: pass.subscribe, close() {} };
    },
    close() {},
  };
  return source;
}

/** Turns of ten records each, a second apart: a prompt, eight commands and an answer. */
export function manySections(records) {
  return Array.from({ length: records / 10 }, (_, turn) => {
    const sectionId = `turn-${turn}`;
    const startedAt = Date.UTC(2026, 0, 1) + turn * 10_000;
    const record = (_, index) => {
      const id = `record-${turn * 10 + index}`;
      const kind = { 0: 'user', 9: 'assistant' }[index] ?? 'tool';
      const content = kind === 'tool' ? { kind: 'command', command: id, output: '' } : { kind, text: id, images: [] };
      const timing = { state: 'completed', startedAt: startedAt + index * 1000, durationMs: 800 };
      return { id, kind, sectionId, label: kind, summary: id, ...timing, item: { id, ...content, ...timing } };
    };
    const section = { id: sectionId, between: false, number: turn + 1, state: 'completed', requests: [] };
    return { ...section, startedAt, durationMs: 10_000, records: Array.from({ length: 10 }, record) };
  });
}
