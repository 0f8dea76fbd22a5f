import { appendFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { History } from '../../../../src/ui/chat/composer/history.ts';
import { makeScratch } from '../../../support/scratch.ts';

function openHome() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  return { env: { CODEXY_HOME: scratch.path }, folder: join(scratch.path, 'history') };
}

test('windows share one private history, each with its own entries first, and a damaged line is skipped', () => {
  const { env, folder } = openHome();
  const [one, two] = [new History(env), new History(env)];
  one.add('first\n日本語\u2028');
  appendFileSync(join(folder, '1.jsonl'), '\nnull\n{"formatVersion":2,"text":"newer"}\n{"formatVersion":1,"te');
  two.add('second');
  two.add('second');
  expect(one.entries()).toEqual(['first\n日本語\u2028', 'second']);
  expect(new History(env).entries()).toEqual(['second', 'first\n日本語\u2028']);
  expect(statSync(join(folder, '1.jsonl')).mode & 0o777).toBe(0o600);
});

test('the oldest entries go when it is full', () => {
  const { env, folder } = openHome();
  for (let entry = 0; entry < 12; entry++) new History(env).add(`${entry} ${'x'.repeat(600_000)}`);
  expect(readdirSync(folder)).toHaveLength(4);
  expect(new History(env).entries().map((text) => Number.parseInt(text, 10))).toEqual([11, 10, 9, 8, 7, 6, 5, 4]);
});

test('a history that cannot be stored says so, and lasts for the window', () => {
  const { env, folder } = openHome();
  writeFileSync(folder, '');
  const history = new History(env);
  expect(history.add('kept')).toBe(false);
  expect(history.entries()).toEqual(['kept']);
});
