// What a composer asks about a folder where it has no thread open.

import { needFolder } from '../../base/files.ts';
import { currentModel, listModels } from '../../codex/rpc/change-settings.ts';
import { findFiles, listSkills } from '../../codex/rpc/workspace.ts';
import { withEngine } from '../../codex/server.ts';
import { storeTrust, undecidedFolder } from '../../codex/trust.ts';
import type { Board } from '../tasks/board.ts';

type InFolder = { readonly cwd: string };

export const folderFiles = ({ installation }: Board, { cwd, query }: InFolder & { query: string }) =>
  withEngine(installation, (client) => findFiles({ client }, { query }, { cwd }));

export const folderSkills = ({ installation }: Board, { cwd }: InFolder) =>
  withEngine(installation, (client) => listSkills({ client }, { forceReload: false }, { cwd }));

/** `current` is the thread's model, or without one that of a new thread. */
export const folderModels = ({ installation }: Board, place: InFolder & { threadId?: string }) =>
  withEngine(installation, async (client) => ({
    offers: await listModels({ client }),
    current: await currentModel(client, place),
  }));

/** `askTrust` names the folder that has no answer about trust yet. Given back as `trusted`, it is stored. */
export const trustFolder = ({ installation }: Board, { cwd, trusted }: InFolder & { trusted?: string }) =>
  withEngine(installation, async (client): Promise<{ askTrust?: string }> => {
    const folder = await undecidedFolder(client, installation.home, needFolder(cwd));
    if (folder !== trusted) return { askTrust: folder };
    if (folder) await storeTrust(client, folder, true);
    return {};
  });
