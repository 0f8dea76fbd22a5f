// What the engine sends only with a real account or model, in the shapes of its schema, on a real chat.
import { expect, test } from 'vitest';
import { never, openLab, sayInParts } from '../../support/lab.ts';
import { startRelay } from '../../support/relay.ts';

async function openRelayed(turns) {
  const lab = await openLab(turns);
  await lab.conversation();
  return { lab, relay: await startRelay(lab) };
}

test('reviews, safety checks, limits, progress, goals and sign-ins are each told in words', async () => {
  const { lab, relay } = await openRelayed({ go: sayInParts('Begun.\n\n', never) });
  let threadId;
  relay.intercept = ({ method, params }) => {
    if (method === 'turn/start') threadId = params.threadId;
  };
  const chat = lab.open(['--remote', relay.address, '-C', lab.project, 'go'], { cols: 120, rows: 60 });
  await chat.until('Begun.');
  const watcher = await lab.conversation(threadId);
  const turnId = watcher.state.get().thread.turns[0].id;
  const tell = (method, params, shown) => {
    relay.say(JSON.stringify({ method, params: { threadId, turnId, ...params } }));
    return shown && chat.until(shown);
  };

  const review = { reviewId: 'r', action: { type: 'command', command: "/bin/bash -lc 'rm -rf /tmp/x'" } };
  await tell('item/autoApprovalReview/started', review, /Reviewing `rm -rf \/tmp\/x` \(\d+s/);
  const denied = { ...review, review: { status: 'denied', rationale: 'Outside the project.' } };
  await tell('item/autoApprovalReview/completed', denied, /Working \(/);
  await tell('autoApprovalReview/strictReviewRequired', {});
  const buffering = { showBufferingUi: true, fasterModel: 'gpt-quick' };
  await tell(
    'model/safetyBuffering/updated',
    buffering,
    'A safety check delays the answer; /model gpt-quick is faster',
  );
  await tell('modelProvider/authRecoveryStarted', { message: 'Renewing the token' }, /Renewing the token \(/);
  await tell('modelProvider/authRecoveryCompleted', {});
  await tell('model/safetyBuffering/updated', { showBufferingUi: false }, /Working \(/);
  await tell(
    'turn/diff/updated',
    { diff: 'diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1,2 @@\n--- x\n+y\n+z\n' },
    '1 file +2 -1',
  );

  const tool = { type: 'mcpToolCall', id: 'm', server: 'db', tool: 'load', arguments: {}, status: 'inProgress' };
  await tell('item/started', { item: tool });
  await tell(
    'item/mcpToolCall/progress',
    { itemId: 'm', message: '40 of 90 tables' },
    /Calling db.load {}\n +└ 40 of 90 tables/,
  );
  const patch = { type: 'fileChange', id: 'p', changes: [], status: 'inProgress' };
  await tell('item/started', { item: patch });
  const changes = [{ path: `${lab.project}/grows.txt`, kind: { type: 'add' }, diff: 'a\nb\n' }];
  await tell('item/fileChange/patchUpdated', { itemId: 'p', changes }, 'Add grows.txt (+2 -0)');
  await tell('item/started', { item: { type: 'sleep', id: 's', durationMs: 30_000 } }, 'Waiting 30s');
  await tell('item/completed', {
    item: {
      type: 'functionCallOutput',
      id: 'f',
      name: 'message',
      namespace: 'threads',
      output: 'Hello from next door',
    },
  });
  const hidden = { type: 'agentMessage', id: 'h', text: 'secret', moderation: { display: { mode: 'block' } } };
  await tell('item/completed', { item: hidden });

  const resetsAt = Math.round(Date.now() / 1000) + 90 * 60 - 30;
  const limit = (primary) => tell('account/rateLimits/updated', { rateLimits: { limitId: 'codex', primary } });
  limit({ usedPercent: 50, windowDurationMins: 300, resetsAt });
  for (const usedPercent of [81, 85, 96]) limit({ usedPercent, windowDurationMins: null, resetsAt: null });
  const goal = { objective: 'Paint it', status: 'budgetLimited' };
  for (const _ of [1, 2]) tell('thread/goal/updated', { goal });
  tell('thread/goal/cleared', {});
  tell('model/verification', { verifications: ['trustedAccessForCyber'] });
  tell('mcpServer/oauthLogin/completed', { name: 'db', success: false, error: 'access denied' });
  tell('account/updated', { authMode: null });
  chat.write('\x1b');
  await chat.until(/Interrupted[^]*ready/);

  const history = chat.history();
  const told = [
    'The automatic review refused `rm -rf /tmp/x`: Outside the project.',
    'reviewed more strictly',
    'Called threads.message #1\n  └ Hello from next door',
    'A safety check blocked this answer.',
    'You have used 81% of the limit over 5h. It resets in 1h 30m.',
    'You have used 96% of the limit',
    'The goal is out of its token budget: Paint it',
    'Another window cleared the goal: Paint it',
    'this account be verified',
    'Signing in to the MCP server db failed: access denied',
    'Codex has been signed out.',
  ];
  expect(told.filter((text) => history.split(text).length !== 2)).toEqual([]);
  expect(history).not.toMatch(/secret|used 85%|cannot show/);
});

test('a chat opens although the engine cannot say who is signed in', async () => {
  const { lab, relay } = await openRelayed();
  relay.intercept = ({ method }) => method === 'account/read' && { error: { message: 'error sending request' } };
  const chat = lab.open(['--remote', relay.address, '-C', lab.project, 'hello']);
  await chat.until(/echo: hello[^]*ready/);
  expect(chat.history()).not.toContain('refused');
});

test('a flag that would change a thread’s provider is refused in plain words', async () => {
  const lab = await openLab();
  const id = await lab.newThread('hello');
  const chat = lab.open(['resume', id, '-c', 'model_provider="openai"'], { cols: 120 });
  await chat.until('This thread began with the provider `scripted`, and Codex cannot move it to `openai`.');
  expect(chat.screen()).not.toContain('thread/resume');
});
