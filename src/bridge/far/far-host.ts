// A host on another machine, behind the same door as this one's.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError, codeOf } from '../../base/errors.ts';
import { fieldsOf } from '../../base/fields.ts';
import type { Env } from '../../base/paths.ts';
import { when } from '../../base/store.ts';
import type { AnyHost, FarHost, Host } from '../host.ts';
import type { Caller } from '../operations/operation.ts';
import { type Row, TABLE } from '../table.ts';
import { withFarImages, withFilesInside } from './attachments.ts';
import type { Target } from './dial.ts';
import { FarFeed, type Place } from './far-feed.ts';
import { FarLink } from './far-link.ts';
import type { Greeting } from './frames.ts';

/** The rows that hand over a message. When the link breaks under one, its client id tells whether it arrived. */
const DELIVERIES = ['sendMessage', 'queueMessage', 'startTask', 'replyToTask'];
/** A page calls these as it is left, which a link that is down must not hold up. */
const PARTINGS = ['finishSending', 'markSeen'];
const PARTING_MS = 2500;

/** It connects on first use. With `reconnects`, it comes back by itself when the link breaks. */
export function openFarHost(target: Target, env: Env, { reconnects = false } = {}): FarHost {
  const { name } = target;
  const link = new FarLink(target, env);
  link.reconnects = reconnects;
  const root = async (): Promise<Place> => ({ connection: await link.connect() });
  let known: { greeting?: Greeting; missing: Host['missing'] } = { missing: {} };
  const missing = (): Record<string, string | undefined> => {
    const { greeting } = link;
    if (greeting && known.greeting !== greeting) known = { greeting, missing: lacksOf(name, greeting) };
    return known.missing;
  };
  const need = (row: string) => {
    const reason = missing()[row];
    if (reason) throw new CodexyError('host_lacks', reason, '');
  };
  const far = {
    name,
    get home() {
      return link.greeting?.home ?? '';
    },
    get folder() {
      return target.cwd?.replace(/^~(?=$|\/)/, () => this.home) ?? link.greeting?.folder ?? '';
    },
    get version() {
      return link.greeting?.version;
    },
  };

  /** Gives the thread that has the message, and throws `lost` where it did not arrive or that cannot be learned. */
  async function lookFor(
    input: { clientId: string; threadId?: unknown },
    sentAt: number,
    lost: unknown,
  ): Promise<unknown> {
    await when(link.state, ({ link: state, recovery }) => state === 'connected' || recovery !== 'trying');
    if (link.state.get().link !== 'connected') throw lost;
    const threadId = await (await link.connect())
      .call({ row: 'findMessage', input: { ...input, ageMs: Date.now() - sentAt } }, {})
      .catch((error) => {
        if (codeOf(error) !== 'host_lost') throw lost;
        return lookFor(input, sentAt, lost);
      });
    if (threadId) return threadId;
    throw new CodexyError('not_delivered', `The link to ${name} broke before the message arrived.`, 'Send it again.');
  }

  const hostOn = (place: () => Promise<Place>, feed?: FarFeed): AnyHost => ({
    far,
    get missing() {
      return missing();
    },
    async call(row, given = {}, caller: Caller = {}) {
      if (PARTINGS.includes(row)) {
        if (link.state.get().link !== 'connected') return undefined;
        const asking = place().then(({ connection, on }) => connection.call({ row, input: given, on }, {}));
        return Promise.race([asking.catch(() => {}), sleep(PARTING_MS, undefined, { ref: false })]);
      }
      const isDelivery = DELIVERIES.includes(row);
      const clientId = randomUUID();
      const folder = row === 'send' && !fieldsOf(given).thread && { cwd: target.cwd };
      const input =
        isDelivery || row === 'send' ? await withFilesInside({ ...folder, ...fieldsOf(given) }, name, env) : given;
      const { connection, on } = await place();
      need(row);
      const asking = { ...caller, threadId: caller.threadId ?? env.CODEX_THREAD_ID };
      if (!isDelivery) return withFarImages(row, await connection.call({ row, input, on }, asking), name);
      caller.signal?.throwIfAborted();
      caller.progress?.('unsure');
      const sentAt = Date.now();
      return connection.call({ row, input: { ...(input as object), clientId }, on }, asking).catch(async (error) => {
        if (codeOf(error) !== 'host_lost') throw error;
        const chat = fieldsOf(fieldsOf(feed?.state.get()).thread);
        const threadId = await lookFor({ clientId, threadId: fieldsOf(given).threadId ?? chat.id }, sentAt, error);
        return row === 'startTask' ? { threadId } : undefined;
      });
    },
    async watch(row, input) {
      await place();
      need(row);
      const opened = new FarFeed(link, name, place, row, input as object);
      await opened.open().catch((error) => {
        opened.close();
        throw error;
      });
      const { get, subscribe } = opened.state;
      return Object.assign(hostOn(opened.open, opened), { get, subscribe, close: () => opened.close() });
    },
  });
  const controls = {
    link: link.state,
    connect: async (mayAsk?: boolean) => void (await link.connect(mayAsk)),
    close: () => link.close(),
  };
  return Object.assign(hostOn(root), controls) as unknown as FarHost;
}

function lacksOf(name: string, { rows, version }: Greeting): Host['missing'] {
  const offered = new Set(rows);
  const lacking = Object.entries(TABLE as Record<string, Row>).filter(([row]) => !offered.has(row));
  return Object.fromEntries(
    lacking.map(([row, { notFar }]) => [row, notFar ?? `codexy ${version} on ${name} has no ${row}. Update it there.`]),
  );
}
