import { messageOf } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import type { listThreads } from '../inspect/list-threads.ts';
import { targetOf } from './dial.ts';
import { FarLink } from './far-link.ts';

type Listed = Awaited<ReturnType<typeof listThreads>>;
type Request = Parameters<typeof listThreads>[1];

/** The threads of this machine and of each host in the settings, newest first. A host that fails is a warning. */
export async function withAllHosts(
  { settings, env }: Installation,
  input: Request,
  local: Promise<Listed>,
  signal?: AbortSignal,
) {
  const ask = async (host: string) => {
    const link = new FarLink(targetOf(settings, host), env);
    signal?.addEventListener('abort', () => link.close());
    try {
      const { threads, total, warnings } = (await (await link.connect()).call({ row: 'threads', input }, {})) as Listed;
      return {
        total,
        threads: threads.map((row) => ({ ...row, host })),
        warnings: warnings.map((text) => `${host}: ${text}`),
      };
    } catch (error) {
      return { total: 0, threads: [], warnings: [`${host}: ${messageOf(error)}`] };
    } finally {
      link.close();
    }
  };
  const [own, ...others] = await Promise.all([local, ...Object.keys(settings.hosts ?? {}).map(ask)]);
  const threads = [...own.threads.map((row) => ({ ...row, host: null })), ...others.flatMap((one) => one.threads)];
  return {
    ...own,
    total: others.reduce((sum, { total }) => sum + total, own.total),
    threads: threads.sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt)).slice(0, input.limit),
    warnings: [own, ...others].flatMap(({ warnings }) => warnings),
  };
}
