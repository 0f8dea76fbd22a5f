import { forkThread } from '../../../bridge/threads/actions.ts';
import type { Opening } from '../context.ts';

export async function openFork(...[installation, request]: Parameters<typeof forkThread>): Promise<Opening> {
  const open = await forkThread(installation, request);
  return { open, notice: `This is a fork. The original: /resume ${request.threadId}` };
}
