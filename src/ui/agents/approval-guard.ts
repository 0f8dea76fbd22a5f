import { Store } from '../../base/store.ts';
import type { Approval } from '../../thread/model.ts';
import { REACTION_MS } from '../kit/commands.ts';

/** Lets a key answer only an approval that has been on screen, whole and unchanged, for long enough to be seen. */
export class ApprovalGuard {
  /** The content of the approval that may be answered. */
  readonly armed = new Store<string | undefined>(undefined);
  #shown: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** Each frame says which approval it showed whole, if any. */
  shown(approval: Approval | undefined): void {
    const content = approval && JSON.stringify(approval);
    if (content === this.#shown) return;
    this.#shown = content;
    clearTimeout(this.#timer);
    this.armed.set(undefined);
    if (content) this.#timer = setTimeout(() => this.armed.set(content), REACTION_MS).unref();
  }

  verdict(approval: Approval): 'ready' | 'too-soon' | 'not-shown' {
    const content = JSON.stringify(approval);
    if (content === this.armed.get()) return 'ready';
    return content === this.#shown ? 'too-soon' : 'not-shown';
  }
}
