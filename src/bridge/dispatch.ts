import { CodexyError, describeIssues } from '../base/errors.ts';
import type { Readable } from '../base/store.ts';
import type { Installation } from '../codex/installation.ts';
import type { Host, RowName } from './host.ts';
import type { Caller, Operation } from './operations/operation.ts';
import { type Row, TABLE } from './table.ts';

type Code = Operation | ((subject: unknown, input: unknown, caller: Caller) => unknown);

const ROWS = TABLE as Record<RowName, Row<Code>>;

/** The host in this process. It copies nothing. */
export function openHost(installation: Installation): Host {
  const reasons = Object.entries(ROWS).flatMap(([name, { notRemote }]) => (notRemote ? [[name, notRemote]] : []));
  const missing: Host['missing'] = installation.remote ? Object.fromEntries(reasons) : {};

  const hostOn = (feed?: object) => {
    const call = async (name: RowName, input: unknown = {}, caller: Caller = {}) => {
      const reason = missing[name];
      if (reason) throw new CodexyError('local_only', reason, "Run codexy on the server's machine for that.");
      const code = await ROWS[name].load();
      if (typeof code === 'function') return code(ROWS[name].on ? feed : installation, input, caller);
      return dispatch(installation, code, input, caller);
    };
    const watch = async (name: RowName, input?: unknown): Promise<object> => {
      const opened = (await call(name, input)) as { state: Readable<unknown>; close(): void };
      return {
        ...hostOn(opened),
        get: opened.state.get,
        subscribe: opened.state.subscribe,
        close: () => opened.close(),
      };
    };
    return { missing, call, watch };
  };
  return hostOn() as Host;
}

/** A public operation's input comes from outside, so it is checked first. */
export async function dispatch(installation: Installation, row: Operation, input: unknown, caller: Caller = {}) {
  // It needs zod, which a page must not wait for.
  const { withChoicesSpelt } = await import('./operations/enum-spelling.ts');
  const { data, error } = row.input.safeParse(withChoicesSpelt(row.input, input));
  if (data) return row.run(installation, data, caller);
  throw new CodexyError(
    'usage',
    `${describeIssues(error?.issues ?? [])}.`,
    `Run \`codexy ${row.command} --help\` for its arguments.`,
  );
}

/** The rows that the shell, MCP and the library offer, by name. */
export async function publicOperations(): Promise<Record<string, Operation>> {
  const offered = Object.entries(ROWS).filter(([, row]) => row.isPublic);
  return Object.fromEntries(await Promise.all(offered.map(async ([name, row]) => [name, await row.load()])));
}
