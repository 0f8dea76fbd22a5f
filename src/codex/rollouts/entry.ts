import type { ItemContent, ItemState, Picture, Place, Step, Timing, Turn, Usage } from '../../thread/model.ts';

/** Codex records most things twice: as the `model` saw them, and as an `event` or, in newer versions, an `item`. */
export type Form = 'model' | 'event' | 'item';

export interface ItemEntry extends Timing {
  readonly is: 'item';
  readonly form: Form;
  readonly content: ItemContent;
  readonly id?: string;
  readonly state?: ItemState;
  /** The system prompt that holds after a compaction. */
  readonly system?: string;
}

export type EntryContent =
  | ItemEntry
  | {
      readonly is: 'call';
      readonly id?: string;
      readonly name: string;
      readonly input: string;
      readonly content: ItemContent;
    }
  | { readonly is: 'output'; readonly id?: string; readonly output: string }
  | { readonly is: 'turnStart'; readonly startedAt?: number }
  | { readonly is: 'turnEnd'; readonly turn: Omit<Turn, 'id' | 'items'> }
  | { readonly is: 'error'; readonly text: string }
  | { readonly is: 'rollback'; readonly turns: number }
  | {
      readonly is: 'settings';
      readonly ofTurn: boolean;
      readonly model?: string;
      readonly effort?: string;
      readonly cwd?: string;
    }
  | { readonly is: 'name'; readonly name: string }
  | { readonly is: 'usage'; readonly usage: Usage }
  | { readonly is: 'response'; readonly step: Step };

/** What one record says by itself, without its bulk. Its meaning depends on the entries around it. */
export type Entry = EntryContent & {
  readonly place: Place;
  readonly at?: number;
  readonly turnId?: string;
  readonly inherited?: boolean;
  readonly pictures?: readonly Picture[];
  readonly clipped?: boolean;
};

export type EntryOf<Is extends Entry['is']> = Entry & { readonly is: Is };
