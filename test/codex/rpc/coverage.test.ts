import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { CODEX } from '../../support/lab.ts';
import { makeScratch } from '../../support/scratch.ts';

/** What the pinned engine can send and codexy passes over, by reason. */
const IGNORED = {
  'It answers a call that codexy never makes.': [
    ...['command/exec/outputDelta', 'process/outputDelta', 'process/exited', 'fs/changed', 'thread/search/partial'],
    ...['fuzzyFileSearch/sessionUpdated', 'fuzzyFileSearch/sessionCompleted', 'mcpServer/event/stream/notification'],
    ...['externalAgentConfig/import/progress', 'externalAgentConfig/import/completed', 'thread/sample/textDelta'],
    ...['thread/prediction/updated', 'rawResponseItem/completed', 'rawResponse/completed'],
  ],
  'codexy has no voice sessions.': [
    ...['thread/realtime/started', 'thread/realtime/itemAdded', 'thread/realtime/item/started', 'thread/realtime/sdp'],
    ...['thread/realtime/item/transcript/delta', 'thread/realtime/item/completed', 'thread/realtime/transcript/delta'],
    ...['thread/realtime/transcript/done', 'thread/realtime/outputAudio/delta', 'thread/realtime/error'],
    'thread/realtime/closed',
  ],
  'codexy does not run on Windows.': ['windows/worldWritableWarning', 'windowsSandbox/setupCompleted'],
  'It is about a part of the desktop app that codexy does not show.': [
    ...['thread/readState/changed', 'thread/attachment/updated', 'project/changed', 'thread/project/updated'],
    ...['app/list/updated', 'remoteControl/status/changed', 'account/gatewayOAuth/changed'],
    ...['thread/environment/connected', 'thread/environment/disconnected'],
  ],
  'The index tells the same, and also of other processes.': ['thread/section/changed'],
  'codexy keeps no list of skills, and asks each time.': ['skills/changed'],
  'An item tells the same.': ['thread/compacted', 'item/fileChange/outputDelta'],
  'It is opaque, and the answer carries what is to be shown.': ['turn/moderationMetadata'],
};

const FOLDERS = ['codex/rpc', 'bridge/chat'].map((name) =>
  fileURLToPath(new URL(`../../../src/${name}`, import.meta.url)),
);
const sourceOf = (...paths) => paths.map((path) => readFileSync(path, 'utf8')).join('\n');

test('each item and notification of the pinned engine is handled, or ignored for a reason', () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const env = { CODEX_HOME: scratch.path };
  execFileSync(CODEX, ['app-server', 'generate-ts', '--experimental', '--out', scratch.path], { env, stdio: 'ignore' });
  const namesIn = (file, field) =>
    [...sourceOf(join(scratch.path, file)).matchAll(new RegExp(`"${field}": "([^"]+)"`, 'g'))].map(([, name]) => name);

  const items = namesIn('v2/ThreadItem.ts', 'type');
  const decoder = sourceOf(join(FOLDERS[0], 'decode-item.ts'));
  expect(items).toContain('commandExecution');
  expect(items.filter((type) => !decoder.includes(`case '${type}':`))).toEqual([]);

  const files = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const handlers = sourceOf(...files.filter((path) => !path.endsWith('protocol.ts')));
  const isHandled = (method) => new RegExp(`(case |[=!]== )'${method}'|'${method}': `).test(handlers);
  const passedOver = namesIn('ServerNotification.ts', 'method').filter((method) => !isHandled(method));
  expect(passedOver.sort()).toEqual(Object.values(IGNORED).flat().sort());
});
