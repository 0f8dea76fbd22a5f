import type { Notification, RpcClient } from './client.ts';

/** What a call about an open thread needs. */
export interface ThreadLink {
  readonly client: RpcClient;
  readonly threadId: string;
}

/** Keeps track of something beside a thread's turns, from one connection to the next. */
export interface Tracker {
  /** The thread is open and its history has been told. It must not make anyone wait. */
  attached(link: ThreadLink): void;
  notified(notification: Notification): void;
  detached(): void;
}
