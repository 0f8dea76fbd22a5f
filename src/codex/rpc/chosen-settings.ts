import type { Notification, ThreadLink, Tracker } from './client.ts';
import type * as Wire from './protocol.ts';

/** The settings last chosen for a thread. The engine stores them with a turn, so a restart can lose them. */
export class ChosenSettings implements Tracker {
  #threadId: string | undefined;
  /** A fork takes them over, so that they win over the window's flags. */
  chosen: Wire.ThreadSettings | undefined;

  attached({ threadId }: ThreadLink): void {
    this.#threadId = threadId;
  }

  notified({ method, params }: Notification): void {
    if (method === 'thread/settings/updated' && params.threadId === this.#threadId) this.chosen = params.threadSettings;
  }

  detached(): void {}

  async restore({ client, threadId }: ThreadLink): Promise<void> {
    if (!this.chosen) return;
    const { activePermissionProfile: profile, sandboxPolicy, ...rest } = this.chosen;
    const { cwd, model, effort, summary, serviceTier, approvalPolicy, approvalsReviewer, collaborationMode } = rest;
    await client.call('thread/settings/update', {
      ...{ threadId, cwd, model, effort, summary, serviceTier, approvalPolicy, approvalsReviewer, collaborationMode },
      ...(profile ? { permissions: profile.id } : { sandboxPolicy }),
    });
  }
}
