import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../base/files.ts';
import { codexyHome, type Env } from '../base/paths.ts';
import { findInstallation, type Installation } from '../codex/installation.ts';
import { stopServer } from '../codex/server.ts';
import { DEMO_FILES, demoScript } from './demo-script.ts';
import { startDemoTasks } from './demo-tasks.ts';
import { makeScriptedHome } from './scripted-home.ts';
import { startScriptedModel } from './scripted-model.ts';

export interface Demo {
  readonly installation: Installation;
  /** The folder of the first chat. */
  readonly project: string;
  close(): Promise<void>;
}

/** Sets up a throw-away Codex home and project on the scripted model. */
export async function openDemo(userEnv: Env): Promise<Demo> {
  // Not in the system's temporary folder, where Codex refuses to make its helper links.
  makePrivateFolder(codexyHome(userEnv));
  const root = mkdtempSync(join(codexyHome(userEnv), 'demo-'));
  const model = await startScriptedModel(demoScript);
  const { home, project, env } = makeScriptedHome(root, model.url);
  for (const [name, text] of Object.entries(DEMO_FILES)) writeFileSync(join(project, name), text);
  const installation = await findInstallation({ ...userEnv, ...env });
  const closing = new AbortController();
  // An engine that fails these fails the chat too, which says why.
  const tasksStarted = startDemoTasks(installation, root, closing.signal).catch(() => {});
  return {
    installation,
    project,
    async close() {
      closing.abort();
      await tasksStarted;
      model.close();
      await stopServer(home);
      rmSync(root, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
