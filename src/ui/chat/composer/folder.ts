import type { ChatFeed, Host, OutputOf } from '../../../bridge/host.ts';

/** The folder that a message is written for, as the engine sees it. */
export interface Folder {
  path(): string | undefined;
  readonly host: Pick<Host, 'far' | 'missing'>;
  skills(): Promise<OutputOf<'skills'>>;
  files(query: string): Promise<OutputOf<'completePath'>>;
}

export const chatFolder = (feed: ChatFeed): Folder => ({
  path: () => feed.get().thread.cwd,
  host: feed,
  // The engine keeps the skills, and reads them again when their files change.
  skills: () => feed.call('skills', { forceReload: false }),
  files: (query) => feed.call('completePath', { query }),
});
