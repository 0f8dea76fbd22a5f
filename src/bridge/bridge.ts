import { needFolder } from '../base/files.ts';
import { type Env, resolvePath } from '../base/paths.ts';
import { findInstallation, type Installation, type Remote } from '../codex/installation.ts';
import type { ThreadSettings } from '../codex/rpc/thread-settings.ts';
import { isThreadId } from '../codex/thread-id.ts';
import { Conversation } from './conversation.ts';

export interface BridgeOptions {
  readonly env?: Env;
  readonly codexHome?: string;
  readonly remote?: Remote;
}

/** The way to one Codex home, for pages and operations alike. */
export class Bridge {
  readonly installation: Installation;

  static async open({ env = process.env, codexHome, remote }: BridgeOptions = {}): Promise<Bridge> {
    return new Bridge({ ...(await findInstallation(env, codexHome)), remote });
  }

  private constructor(installation: Installation) {
    this.installation = installation;
  }

  get isRemote(): boolean {
    return this.installation.remote !== undefined;
  }

  /** The absolute path of a folder that a person named. A remote server resolves its own, and has a default for ''. */
  folder(path?: string): string {
    if (this.isRemote) return path ?? '';
    return needFolder(resolvePath(path ?? '.', this.installation.env));
  }

  startConversation({ cwd, ...settings }: ThreadSettings): Conversation {
    return new Conversation(this.installation, { ...settings, cwd: this.folder(cwd) });
  }

  /** The thread keeps its own settings, except those that are given. */
  resumeConversation(threadId: string, { cwd, ...settings }: ThreadSettings = {}): Conversation {
    return new Conversation(this.installation, { ...settings, threadId, cwd: cwd && this.folder(cwd) });
  }

  /** The id that a reference means. A whole id is taken as it is, which spares a resume the catalog. */
  async threadIdOf(reference: string): Promise<string> {
    if (isThreadId(reference)) return reference.toLowerCase();
    return (await import('./threads/resolve-id.ts')).resolveId(this.installation, reference);
  }
}
