import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Env } from '../base/paths.ts';

export interface ScriptedHome {
  readonly home: string;
  readonly project: string;
  /** What a process needs in its environment to use this home and no other. */
  readonly env: Env;
}

/** Fills `root` with a project folder and a Codex home whose only endpoint is the scripted model at `url`. */
export function makeScriptedHome(root: string, url: string, config: Record<string, unknown> = {}): ScriptedHome {
  const home = join(root, 'codex');
  const project = join(root, 'project');
  for (const folder of [home, project]) mkdirSync(folder, { recursive: true });
  const settings = {
    // The name decides the tools. This one calls them directly and has apply_patch.
    model: 'gpt-5.5',
    model_provider: 'scripted',
    approval_policy: 'on-request',
    sandbox_mode: 'workspace-write',
    check_for_update_on_startup: false,
    chatgpt_base_url: `${url}/backend-api/`,
    openai_base_url: `${url}/v1`,
    analytics: { enabled: false },
    feedback: { enabled: false },
    features: { plugins: false, remote_plugin: false, apps: false, daemon_updates: false },
    tools: { update_plan: { enabled: true } },
    model_providers: { scripted: { name: 'scripted', base_url: `${url}/v1`, wire_api: 'responses' } },
    projects: { [project]: { trust_level: 'trusted' } },
    ...config,
  };
  writeFileSync(join(home, 'config.toml'), stringify(settings));
  const loopback = '127.0.0.1,localhost';
  return {
    home,
    project,
    env: { CODEX_HOME: home, CODEXY_HOME: join(root, 'codexy'), NO_PROXY: loopback, no_proxy: loopback },
  };
}
