import { CodexyError } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { type Env, resolvePath } from '../base/paths.ts';
import { findInstallation, type Installation } from '../codex/installation.ts';
import { Conversation } from './conversation.ts';
import { findThread, isThreadId } from './find-thread.ts';

export interface BridgeOptions {
  readonly env?: Env;
  readonly codexHome?: string;
}

/** The way to one Codex home, for pages and operations alike. */
export class Bridge {
  readonly installation: Installation;

  static async open({ env = process.env, codexHome }: BridgeOptions = {}): Promise<Bridge> {
    return new Bridge(await findInstallation(env, codexHome));
  }

  private constructor(installation: Installation) {
    this.installation = installation;
  }

  startConversation({ cwd = '.', model }: { cwd?: string; model?: string }): Conversation {
    const folder = resolvePath(cwd, this.installation.env);
    if (!isFolder(folder)) throw new CodexyError('no_folder', `${folder} is not a folder.`, 'Check the path.');
    return new Conversation(this.installation, { cwd: folder, model });
  }

  resumeConversation(threadId: string): Conversation {
    return new Conversation(this.installation, { threadId });
  }

  /** The id that a reference means. A whole id is taken as it is, which spares a resume the catalog. */
  async threadIdOf(reference: string): Promise<string> {
    if (isThreadId(reference)) return reference.toLowerCase();
    const { readCatalog } = await import('../codex/catalog.ts');
    return findThread(readCatalog(this.installation.home), reference).id;
  }
}
