import { CodexyError } from '../base/errors.ts';
import { Store } from '../base/store.ts';
import type { Installation } from '../codex/installation.ts';
import type { RpcClient } from '../codex/rpc/client.ts';
import type { SignInMethod, SignInOptions } from '../codex/rpc/sign-in.ts';
import { storeTrust, undecidedFolder } from '../codex/trust.ts';

export type FirstRunQuestion =
  | { readonly kind: 'trust'; readonly folder: string; answer(isTrusted?: boolean): void }
  | { readonly kind: 'signIn'; answer(): void };

/** What a conversation must settle with its user before the first turn: trust in the folder, and an account. */
export class FirstRun {
  readonly question = new Store<FirstRunQuestion | undefined>(undefined);
  /** Set by a page that answers `question`. Otherwise nothing is asked. */
  isAttended = false;
  readonly #installation: Installation;

  constructor(installation: Installation) {
    this.#installation = installation;
  }

  /** Comes before `thread/start`, which by itself marks an undecided folder as trusted when it may write there. */
  async settleTrust(client: RpcClient, cwd: string | undefined): Promise<void> {
    const { home, remote } = this.#installation;
    const folder = this.isAttended && !remote && cwd && (await undecidedFolder(client, home, cwd));
    if (!folder) return;
    const isTrusted = await new Promise<boolean | undefined>((answer) =>
      this.question.set({ kind: 'trust', folder, answer }),
    );
    this.question.set(undefined);
    if (isTrusted === undefined)
      throw new CodexyError('trust_undecided', 'No thread was started.', 'Say first whether you trust the folder.');
    await storeTrust(client, folder, isTrusted);
  }

  /** For a page that can only ask yes or no. A no leaves the folder undecided. */
  askOnlyTrust(trusts: (folder: string) => Promise<boolean>): void {
    this.isAttended = true;
    this.question.subscribe(async () => {
      const asked = this.question.get();
      if (asked?.kind === 'trust') asked.answer((await trusts(asked.folder)) || undefined);
      else asked?.answer();
    });
  }

  /** Resolves when the user has signed in or given up. */
  async offerSignIn(): Promise<void> {
    if (!this.isAttended) return;
    await new Promise<void>((answer) => this.question.set({ kind: 'signIn', answer }));
    this.question.set(undefined);
  }

  async signIn(method: SignInMethod, options: SignInOptions = {}): Promise<void> {
    await (await import('../codex/rpc/sign-in.ts')).signIn(this.#installation, method, options);
  }
}
