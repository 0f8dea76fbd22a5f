import type { Notification } from './client.ts';
import type * as Wire from './protocol.ts';
import type { Companion, ThreadLink } from './thread-link.ts';

/** The settings last chosen for a thread. The engine stores them with a turn, so a restart can lose them. */
export class ChosenSettings implements Companion {
  #threadId: string | undefined;
  #settings: Wire.ThreadSettings | undefined;

  attached({ threadId }: ThreadLink): void {
    this.#threadId = threadId;
  }

  notified({ method, params }: Notification): void {
    if (method === 'thread/settings/updated' && params.threadId === this.#threadId)
      this.#settings = params.threadSettings;
  }

  detached(): void {}

  inherit(original: ChosenSettings): void {
    this.#settings = original.#settings;
  }

  forget(): void {
    this.#settings = undefined;
  }

  async restore({ client, threadId }: ThreadLink): Promise<void> {
    if (!this.#settings) return;
    const { activePermissionProfile: profile, sandboxPolicy, ...chosen } = this.#settings;
    const { cwd, model, effort, summary, serviceTier, approvalPolicy, approvalsReviewer, collaborationMode } = chosen;
    await client.call('thread/settings/update', {
      ...{ threadId, cwd, model, effort, summary, serviceTier, approvalPolicy, approvalsReviewer, collaborationMode },
      ...(profile ? { permissions: profile.id } : { sandboxPolicy }),
    });
  }
}
