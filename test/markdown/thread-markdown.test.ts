import { expect, test } from 'vitest';
import { threadMarkdown } from '../../src/markdown/thread-markdown.ts';

test("an export puts the model's markup in words, and leaves a person's text alone", () => {
  const text = 'Pushed ::git-push{branch=main}';
  const items = ['user', 'assistant'].map((kind) => ({ kind, state: 'completed', text, images: [] }));
  expect(threadMarkdown({ id: 't', turns: [{ state: 'completed', items }] })).toBe(
    `# Thread t\n\n## User\n\n${text}\n\n## Codex\n\nPushed [git push: main]\n`,
  );
});
