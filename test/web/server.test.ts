import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { trajectoryHtml } from '../../src/web/export.ts';
import { applyUpdate } from '../../src/web/protocol.ts';
import { serveTrajectory } from '../../src/web/server.ts';
import { manySections, sourceOf } from '../support/web-page.ts';

async function serve(source) {
  const server = await serveTrajectory(source);
  onTestFinished(server.close);
  const { hostname, port, pathname } = new URL(server.url);
  const ask = (path, headers = {}) =>
    new Promise((done, fail) => get({ hostname, port, path, headers }, done).on('error', fail));
  return { ask, hostname, port, base: pathname };
}

test('only a request with the token and a loopback Host is answered, and never with a file', async () => {
  const { ask, hostname, port, base } = await serve(sourceOf(manySections(10)));
  const status = async (...request) => (await ask(...request)).resume().statusCode;
  expect(hostname).toBe('127.0.0.1');
  const page = (await ask(base)).resume();
  expect(page.statusCode).toBe(200);
  expect(page.headers).toMatchObject({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'sha256-[^' ]+';/);

  const wrong = `/${'a'.repeat(base.length - 2)}/`;
  for (const path of ['/', '//', '/updates', wrong, `${wrong}updates`, `${base.slice(0, -2)}/`])
    expect(await status(path), path).toBe(403);
  for (const host of ['example.test', `example.test:${port}`, `127.0.0.1.example.test:${port}`])
    expect(await status(base, { host }), host).toBe(403);
  for (const path of ['page.js', '../package.json', 'details?record=package.json', 'earlier'])
    expect(await status(base + path), path).toBe(404);
  expect(await text(await ask(`${base}details?thread=package.json&record=a`))).toContain('no such subagent');
});

test('an update holds only the sections that changed', async () => {
  const [first, second, third] = manySections(30);
  const source = sourceOf([first, second]);
  const { ask, base } = await serve(source);
  let received = '';
  (await ask(`${base}updates`))
    .on('data', (data) => {
      received += data;
    })
    .on('error', () => {});
  const updates = () =>
    received
      .split('\n\n')
      .slice(0, -1)
      .map((event) => JSON.parse(event.slice('data: '.length)));
  await expect.poll(updates).toHaveLength(1);
  source.state.patch({ sections: [first, { ...second, state: 'failed' }, third] });
  await expect.poll(updates).toHaveLength(2);
  expect(updates()[1].kept).toEqual([1, 0]);
  expect(updates()[1].changed.map(({ id }) => id)).toEqual([second.id, third.id]);
  expect(updates().reduce((before, update) => applyUpdate(update, before), undefined)).toEqual(source.state.get());
});

test('an export past its limit is refused', async () => {
  await expect(trajectoryHtml(sourceOf(manySections(5000)), 1e6)).rejects.toMatchObject({
    code: 'export_too_large',
    message: expect.stringMatching(/at most 1 MB.*--web/),
  });
});
