import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeRequest } from '../../../src/codex/rpc/server-requests.ts';
import { applyPatch, askToRun, gate, never, openLab, sayInParts } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';
import { spawnV1 } from '../../support/subagents.ts';

const QUESTION = 'Apply these changes?';
const REDRAW = 'Printed anew';
const patch = applyPatch(`*** Add File: new.txt\n${'+a line\n'.repeat(60)}+the last line`);

/** Whether the question was ever written while the patch's end had not been, since the last redraw. */
const wasAskedUnseen = (output) =>
  output.split(REDRAW).some((part) => part.includes(QUESTION) && !part.split(QUESTION)[0].includes('the last line'));

test('a request is not asked while a redraw or the history is still on its way to it', async () => {
  const patched = gate();
  const formulas = Array.from({ length: 1500 }, (_, n) => `Line $x_{${n}}$.\n\n`).join('');
  const lab = await openLab(
    { long: formulas, edit: [(reply) => patched.opened.then(() => patch(reply)), 'applied'] },
    { sandbox_mode: 'read-only' },
  );
  lab.configure('redrawOnResize = true');
  const chat = lab.open(['long'], { kind: 'kitty' });
  await chat.until('ready');
  chat.submit('edit');
  chat.submit('/history');
  patched.open();
  await chat.until(QUESTION);
  chat.resize(80, 30);
  await expect.poll(() => chat.output.split(REDRAW)[1]).toContain(QUESTION);
  expect(wasAskedUnseen(chat.output)).toBe(false);
  chat.write('y');
  await chat.until('applied');
  expect(existsSync(join(lab.project, 'new.txt'))).toBe(true);
});

test('behind text that still streams, a short request is asked in view, and a long one takes no key', async () => {
  const [talking, rest] = [gate(), gate()];
  const lab = await openLab(
    {
      go: [spawnV1('child')[0], sayInParts('Still talking', rest.opened)],
      child: [(reply) => talking.opened.then(() => askToRun('echo short')(reply)), patch, () => never],
    },
    { sandbox_mode: 'read-only' },
  );
  const chat = lab.open(['go']);
  await chat.until('Still talking');
  talking.open();
  await chat.until(/\$ echo short[^]*Run this command\?/);
  chat.write('y');
  await chat.until(/the last line[^]*asked once all of it has been printed/);
  chat.write('y');
  await chat.until('› y');
  chat.write(KEY.backspace);
  expect(existsSync(join(lab.project, 'new.txt'))).toBe(false);
  rest.open();
  await chat.until(QUESTION);
  expect(chat.history().match(/a line/g)).toHaveLength(60);
});

test('a patch whose changes were never told can only be refused', () => {
  const request = { id: 1, method: 'item/fileChange/requestApproval', params: { threadId: 't', itemId: 'i' } };
  expect(decodeRequest(request, () => []).approval.decisions).toEqual(['decline', 'cancel']);
});
