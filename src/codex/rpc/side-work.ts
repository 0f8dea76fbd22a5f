import { Store } from '../../base/store.ts';
import type { Item } from '../../thread/model.ts';
import type { Notification, ThreadLink, Tracker } from './client.ts';
import { decodeItem } from './decode-item.ts';
import type * as Wire from './protocol.ts';

export interface Subagent {
  readonly id: string;
  readonly name?: string;
  /** The latest thing that it began. */
  readonly item?: Item;
}

/** What runs beside a thread's own turn: its subagents at any depth, and the commands that were left running. */
export class SideWork implements Tracker {
  readonly subagents = new Store<readonly Subagent[]>([]);
  readonly backgroundCommands = new Store(0);
  #link: ThreadLink | undefined;
  readonly #openCommands = new Set<string>();

  attached(link: ThreadLink): void {
    this.#link = link;
    this.#countCommands();
  }

  detached(): void {
    this.#link = undefined;
    this.#openCommands.clear();
    this.subagents.set([]);
    this.backgroundCommands.set(0);
  }

  notified({ method, params }: Notification): void {
    switch (method) {
      case 'turn/started':
        if (this.#isSubagent(params)) this.#update(params.threadId, {});
        return;
      case 'item/started':
        if (this.#isSubagent(params)) this.#update(params.threadId, { item: decodeItem(params.item, 'running') });
        else if (params.item.type === 'commandExecution') this.#openCommands.add(params.item.id);
        // The model has gone on, so a command that is still open is in the background.
        else if (this.#openCommands.size > 0) this.#countCommands();
        return;
      case 'item/completed':
        if (params.item.type !== 'commandExecution') return;
        if (this.#isSubagent(params)) this.#finished(params.threadId, params.item.id);
        this.#openCommands.delete(params.item.id);
        if (this.backgroundCommands.get() > 0) this.#countCommands(params.item.id);
        return;
      case 'turn/completed':
        if (this.#isSubagent(params)) this.#drop(params.threadId);
        else this.#countCommands();
        return;
      case 'thread/status/changed':
        if (params.status.type !== 'active') this.#drop(params.threadId);
    }
  }

  /** Turns and items reach subscribers only, so those of another thread are a subagent's. */
  #isSubagent({ threadId }: { threadId: string }): boolean {
    return threadId !== this.#link?.threadId;
  }

  #update(id: string, fields: Partial<Subagent>): void {
    if (this.subagents.get().some((one) => one.id === id)) {
      this.#patch(id, fields);
      return;
    }
    this.subagents.set([...this.subagents.get(), { id, ...fields }]);
    this.#link?.client.call('thread/read', { threadId: id }).then(
      ({ thread }) => this.#patch(id, { name: nameOf(thread) }),
      () => {},
    );
  }

  #finished(id: string, itemId: string): void {
    if (this.subagents.get().some((one) => one.item?.id === itemId)) this.#patch(id, { item: undefined });
  }

  #patch(id: string, fields: Partial<Subagent>): void {
    this.subagents.set(this.subagents.get().map((one) => (one.id === id ? { ...one, ...fields } : one)));
  }

  #drop(id: string): void {
    const all = this.subagents.get();
    if (all.some((one) => one.id === id)) this.subagents.set(all.filter((one) => one.id !== id));
  }

  #countCommands(endedId?: string): void {
    const link = this.#link;
    link?.client.call('thread/backgroundTerminals/list', { threadId: link.threadId }).then(
      ({ data }) => this.backgroundCommands.set(data.filter(({ itemId }) => itemId !== endedId).length),
      () => {},
    );
  }
}

/** The name that its parent gave it, or else the one that the engine did. */
function nameOf({ source, agentNickname }: Wire.Thread): string | undefined {
  const origin = typeof source === 'object' && 'subAgent' in source ? source.subAgent : undefined;
  const path = typeof origin === 'object' && 'thread_spawn' in origin ? origin.thread_spawn.agent_path : undefined;
  return path?.replace(/^\/root\//, '') ?? agentNickname ?? undefined;
}
