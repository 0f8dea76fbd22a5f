import type { Env } from '../base/paths.ts';
import type { FarHost, InputOf } from '../bridge/host.ts';
import type { EarlyComposer } from '../terminal/early-composer.ts';
import type { ChatState, Opening } from './chat/context.ts';

type Settings = Partial<InputOf<'startTask'>['settings']>;

export interface WindowOptions {
  readonly env: Env;
  readonly early?: EarlyComposer;
  readonly notifications?: boolean;
  readonly transcript?: 'compact' | 'full';
  readonly editor?: string;
  readonly redrawOnResize?: boolean;
  /** Where a new thread works. */
  readonly folder: string;
  /** For the threads that are started, resumed or forked here. A task opened from the agents page keeps its own. */
  readonly settings?: Settings;
  /** The first chat, and each task of the agents page, gets a worktree of its own. */
  readonly worktree?: boolean;
  /** Attached to the first message. */
  readonly images?: string[];
  /** Sent in the first chat. */
  readonly prompt?: string;
  /** The machines whose tasks the agents page lists too. */
  otherHosts?(): Promise<FarHost[]>;
  /** Shown at the top of each chat. */
  readonly notice?: string;
}

/** A new thread starts with what was last chosen with /model in this window. */
export function newThreadSettings(settings: Settings | undefined, choice: ChatState['modelChoice']): Settings {
  const { model = settings?.model, effort } = choice ?? {};
  return { ...settings, model, ...(effort && { config: { ...settings?.config, model_reasoning_effort: effort } }) };
}

/** A thread keeps its model, except that a config would make the engine forget it. */
export function carriedSettings(settings: Settings | undefined, opening: Opening) {
  const { cwd, chosen, model = settings?.model } = opening;
  return opening.keepsSettings ? {} : { ...settings, cwd, chosen, model: settings?.config && model };
}
