import type { Notification, RpcClient } from './client.ts';

/** Keeps track of something beside a thread's turns, from one connection to the next. */
export interface Companion {
  /** The thread is open and its history has been told. It must not make anyone wait. */
  attached(link: { readonly client: RpcClient; readonly threadId: string }): void;
  notified(notification: Notification): void;
  detached(): void;
}

export type Link = Parameters<Companion['attached']>[0];
