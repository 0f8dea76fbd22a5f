import { CodexyError } from '../base/errors.ts';
import type { TrajectoryFeed } from '../bridge/host.ts';
import { ROOT_THREAD, subagentsOf } from './protocol.ts';

/** The thread that is served, and those of its subagents. The token opens no other thread. */
export class OpenThreads {
  readonly #root: TrajectoryFeed;
  readonly #opening = new Map<string, Promise<TrajectoryFeed>>();
  readonly #subagents: TrajectoryFeed[] = [];

  constructor(root: TrajectoryFeed) {
    this.#root = root;
  }

  async get(thread: string): Promise<TrajectoryFeed> {
    if (thread === ROOT_THREAD) return this.#root;
    const opening = this.#opening.get(thread) ?? this.#open(thread);
    this.#opening.set(thread, opening);
    // A subagent that has only just been spawned may have no rollout yet, so a failure is not kept.
    opening.catch(() => this.#opening.delete(thread));
    return opening;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#opening.values());
    await Promise.all(this.#subagents.splice(0).map((source) => source.close()));
  }

  async #open(thread: string): Promise<TrajectoryFeed> {
    const parent = [this.#root, ...this.#subagents].find((source) => subagentsOf(source.get()).includes(thread));
    if (!parent)
      throw new CodexyError('not_a_subagent', 'This thread has no such subagent.', 'Open one from its record.');
    const source = await parent.watch('subagentTrajectory', { threadId: thread });
    this.#subagents.push(source);
    return source;
  }
}
