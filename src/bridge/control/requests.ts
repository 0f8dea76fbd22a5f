// What the tasks in the shared server wait for a person to allow or to answer.
import { CodexyError } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { poll } from '../../base/poll.ts';
import { system } from '../../base/system/current.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import type { Installation } from '../../codex/installation.ts';
import { serverStatus } from '../../codex/rpc/server-status.ts';
import { Session } from '../../codex/rpc/session.ts';
import { decisionEvents } from '../../thread/events.ts';
import { type Approval, EMPTY_THREAD, type Reply, type Thread } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import { writeNote } from '../chat/notes.ts';
import type { Caller } from '../operations/operation.ts';

/** The server sends a thread's open requests just after it has answered the call that joins it. */
const REPLAY = { everyMs: 5, forMs: 2000 };

export interface OpenRequest {
  readonly id: string;
  readonly approval: Approval;
}

/** The thread and those that spawned it, the task's own last. */
function lineOf(home: string, threadId: string): string[] {
  const line = new Set([threadId]);
  for (const id of line) line.add(readIndexEntry(home, id)?.parentId ?? id);
  return [...line];
}

/** Joins each thread that waits, and gives `use` its requests. It starts no server and loads no thread. */
async function withRequests<Result>(
  installation: Installation,
  among: readonly string[] | undefined,
  use: (open: (OpenRequest & { session: Session; thread(): Thread })[], serverPid: number | null) => Promise<Result>,
): Promise<Result> {
  const { home } = installation;
  const { pid = null, tasks = [] } = (await serverStatus(home)) ?? {};
  const waiting = tasks.filter(
    ({ id, status }) => status === 'waiting' && (!among || lineOf(home, id).some((one) => among.includes(one))),
  );
  const sessions: Session[] = [];
  const join = async (threadId: string) => {
    let thread = EMPTY_THREAD;
    const session = await Session.open(
      installation,
      { threadId },
      {
        onlyWatches: true,
        lost() {},
        events(events) {
          thread = reduce(thread, events);
        },
      },
    );
    sessions.push(session);
    const own = () => thread.approvals.filter((approval) => approval.threadId === threadId);
    await poll(() => own().length > 0, REPLAY);
    await session.link.client.call('thread/loaded/list', { limit: 1 });
    // The server counts its requests from 0 each time that it starts, so its id alone could name another one later.
    const idOf = ({ id, itemId }: Approval) => `req-${shortHash(`${pid} ${threadId} ${id} ${itemId}`).slice(0, 8)}`;
    return own().map((approval) => ({ id: idOf(approval), approval, session, thread: () => thread }));
  };
  // One that cannot be joined has been put away meanwhile.
  const joined = await Promise.allSettled(waiting.map(({ id }) => join(id)));
  try {
    return await use(
      joined.flatMap((one) => (one.status === 'fulfilled' ? one.value : [])),
      pid,
    );
  } finally {
    for (const session of sessions) session.close();
  }
}

/** Those of these threads and of their subagents, or all. */
export const listRequests = (installation: Installation, among?: readonly string[]): Promise<OpenRequest[]> =>
  withRequests(installation, among, async (open) => open.map(({ id, approval }) => ({ id, approval })));

/** `choose` turns what the caller said into a reply, or refuses it. Gives the request that was answered. */
export function answerRequest(
  installation: Installation,
  id: string,
  choose: (approval: Approval) => Reply,
  caller: Caller,
) {
  return withRequests(installation, undefined, async (open, serverPid): Promise<OpenRequest> => {
    const request = open.find((one) => one.id === id.trim().toLowerCase());
    if (!request) {
      const problem = `No open request has the id ${JSON.stringify(id)}. Somebody may have answered it.`;
      throw new CodexyError('request_not_found', problem, '`codexy requests` lists those that are open.');
    }
    const { approval, session, thread } = request;
    refuseOwn(installation, approval.threadId, serverPid, caller);
    const reply = choose(approval);
    for (const event of decisionEvents(approval, reply)) writeNote(installation, thread(), event);
    session.answer(approval.id, reply);
    await poll(() => !thread().approvals.some((one) => one.id === approval.id), REPLAY);
    if (reply === 'cancel')
      await (await import('../chat/sender.ts')).interruptInServer(
        installation,
        approval.threadId,
        thread().turns.at(-1)?.id,
      );
    return { id: request.id, approval };
  });
}

/** Codex names the thread in a command's environment and in an MCP call. What it runs without that name is refused too. */
function refuseOwn({ home, env }: Installation, threadId: string, serverPid: number | null, caller: Caller): void {
  const asking = caller.threadId || env.CODEX_THREAD_ID;
  const isOwn = asking ? lineOf(home, asking).at(-1) === lineOf(home, threadId).at(-1) : descendsFrom(serverPid);
  if (isOwn) throw new CodexyError('own_request', 'A task cannot answer its own request.', 'Leave it to the user.');
}

function descendsFrom(ancestor: number | null): boolean {
  const parents = new Map(system.processTable().map(({ pid, parent }) => [pid, parent]));
  const line = new Set([process.pid]);
  for (const pid of line) line.add(parents.get(pid) ?? pid);
  return line.has(ancestor ?? -1);
}
