import { expect, test } from 'vitest';
import { gate, openLab, sayInParts } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

test('a diagram streams as source and settles drawn, and is an image on resume and in render', async () => {
  const held = gate();
  const parts = ['```mermaid\ngraph LR\nA[first] --> B[second]\n', '```\n\nThat is all.'];
  const lab = await openLab({ draw: sayInParts(parts[0], held.opened, parts[1]) });
  const chat = lab.open([], { env: { CODEXY_RICH_MEDIA: '0' } });
  await chat.until('ready');
  chat.submit('draw');
  await chat.until('A[first] --> B[second]');
  held.open();
  await chat.until(/│ first ├─+►│ second │[^]*That is all[^]*ready/);
  expect(chat.history()).not.toContain('A[first]');
  chat.write(KEY.ctrl('d'));
  await chat.exited;

  const resumed = lab.open(['resume', '--last'], { kind: 'iterm' });
  await resumed.until('That is all');
  await expect.poll(() => resumed.output, { timeout: 20_000 }).toContain('\x1b]1337;File=');
  await expect.poll(() => resumed.history()).not.toContain('first');

  const input = `${parts.join('')}\n\n\`\`\`dot\ndigraph { a -> }\n\`\`\``;
  expect((await lab.json(['render'], { input })).diagrams).toEqual([
    { language: 'mermaid', shown: 'image', reason: null },
    { language: 'dot', shown: 'source', reason: expect.stringContaining('Syntax error') },
  ]);
});
