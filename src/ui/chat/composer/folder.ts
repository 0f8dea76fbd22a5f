import type { ChatFeed, OutputOf } from '../../../bridge/host.ts';

/** The folder that a message is written for, as the engine sees it. */
export interface Folder {
  path(): string | undefined;
  /** Its images can be attached. */
  readonly isLocal: boolean;
  skills(): Promise<OutputOf<'skills'>>;
  files(query: string): Promise<OutputOf<'completePath'>>;
}

export const chatFolder = (feed: ChatFeed): Folder => ({
  path: () => feed.get().thread.cwd,
  isLocal: !feed.missing.findFile,
  // The engine keeps the skills, and reads them again when their files change.
  skills: () => feed.call('skills', { forceReload: false }),
  files: (query) => feed.call('completePath', { query }),
});
