import * as z from 'zod';
import { readCatalog } from '../../codex/catalog.ts';
import { clamped, operation } from './operation.ts';

export const threads = operation({
  command: 'threads',
  summary: 'list threads, newest first',
  effect: 'read',
  input: z.strictObject({
    query: z.string().optional().describe('part of an id or a name'),
    limit: clamped(1, 50).default(15).describe('the most to list, 1 to 50'),
  }),
  output: z.object({
    codexHome: z.string(),
    total: z.number(),
    threads: z.array(z.object({ id: z.string(), name: z.string().nullable(), cwd: z.string(), updatedAt: z.string() })),
  }),
  async run({ installation: { home } }, { query = '', limit }) {
    const wanted = query.toLowerCase();
    const matches = readCatalog(home).filter(
      ({ id, name, archived }) => !archived && (id.includes(wanted) || name?.toLowerCase().includes(wanted)),
    );
    const threads = matches
      .slice(0, limit)
      .map(({ id, name, cwd, updatedAt }) => ({ id, name, cwd, updatedAt: new Date(updatedAt).toISOString() }));
    return { codexHome: home, total: matches.length, threads };
  },
  text: ({ codexHome, total, threads }) =>
    [
      `${threads.length} of ${total} threads in ${codexHome}`,
      ...threads.map(({ id, name, cwd, updatedAt }) => `${id}  ${updatedAt}  ${name ?? cwd}`),
    ].join('\n'),
});
