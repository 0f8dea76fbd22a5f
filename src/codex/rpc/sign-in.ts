import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../installation.ts';
import { connectServer } from '../server.ts';
import type { RpcClient } from './client.ts';

export type SignInMethod = { type: 'chatgpt' } | { type: 'chatgptDeviceCode' } | { type: 'apiKey'; apiKey: string };

interface SignInOptions {
  /** Cancels the sign-in, which then resolves. */
  readonly signal?: AbortSignal;
  /** Where the user goes on, and the code to enter there. */
  progress?(line: string): void;
}

/** Signs in through the server, so that all its threads have the account at once. */
export async function signIn(installation: Installation, method: SignInMethod, { signal, progress }: SignInOptions) {
  let finish!: (failure?: Error) => void;
  const finished = new Promise<Error | undefined>((resolve) => {
    finish = resolve;
  });
  let loginId: string | undefined;
  const client = await connectServer(installation, {
    lost: finish,
    notification({ method, params }) {
      if (method !== 'account/login/completed' || params.loginId !== loginId) return;
      const problem = `The sign-in failed (${params.error ?? 'no reason was given'}).`;
      finish(params.success ? undefined : new CodexyError('sign_in_failed', problem, 'Try again.'));
    },
  });
  try {
    const started = await client.call('account/login/start', method);
    if (!('loginId' in started)) return;
    loginId = started.loginId;
    signal?.addEventListener('abort', () => finish());
    if (signal?.aborted) finish();
    else if (started.type === 'chatgpt') progress?.(started.authUrl);
    else progress?.(`${started.verificationUrl} ${started.userCode}`);
    const failure = await finished;
    if (failure) throw failure;
    if (signal?.aborted) await client.call('account/login/cancel', { loginId });
  } finally {
    client.close();
  }
}

/** Signs out every thread of the server. */
export const signOutOf = (client: Pick<RpcClient, 'call'>) => client.call('account/logout', undefined);
