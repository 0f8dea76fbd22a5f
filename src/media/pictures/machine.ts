import type { Machine } from '../../terminal/drawing.ts';

interface FileSource {
  readonly far?: Pick<Machine, 'name' | 'home'>;
  call(
    row: 'findPicture',
    input: { paths: readonly string[]; withBytes?: boolean },
  ): Promise<{ path: string; version: string; bytes: string }>;
}

/** How a host's pictures are read. Nothing for one on this machine. */
export function machineOf(host: FileSource): Machine | undefined {
  if (!host.far) return undefined;
  const { name, home } = host.far;
  const find: Machine['find'] = async (paths) => {
    const { path, version } = await host.call('findPicture', { paths });
    const read = () => host.call('findPicture', { paths: [path], withBytes: true });
    return { path, version, read: async () => Buffer.from((await read()).bytes, 'base64') };
  };
  return { name, home, find };
}
