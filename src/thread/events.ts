import type { Approval, Decision, FileChange, Item, ProseKind, Reply, ThreadFacts, Turn } from './model.ts';

/** What can happen to a thread. Every decoder speaks in these, whatever its wire format. */
export type ThreadEvent =
  | { readonly type: 'facts'; readonly facts: ThreadFacts }
  /** Stored turns, oldest first. They replace the turns with the same ids. */
  | { readonly type: 'history'; readonly turns: readonly Turn[]; readonly position: 'earlier' | 'latest' }
  | { readonly type: 'turn'; readonly turn: Omit<Turn, 'items'> }
  /** A new item goes last, or with `after`, behind that item and the remarks that follow it. */
  | { readonly type: 'item'; readonly turnId: string; readonly item: Item; readonly after?: string }
  | ({ readonly type: 'itemNews'; readonly itemId: string; readonly at?: number } & ItemNews)
  | { readonly type: 'patched'; readonly turnId: string; readonly patched: Turn['patched'] }
  /** Without a text, the delay is over. */
  | { readonly type: 'delay'; readonly key: string; readonly text?: string }
  | {
      readonly type: 'delta';
      readonly turnId: string;
      readonly itemId: string;
      readonly of: ProseKind | 'command';
      readonly text: string;
    }
  /** The model's stream broke and starts over, so what it was writing will never complete. */
  | { readonly type: 'streamBroke'; readonly turnId: string }
  /** The server is gone, and with it all that was running or waiting there. */
  | { readonly type: 'serverLost' }
  /** A notice or a plan update, which has no id of its own. */
  | {
      readonly type: 'remark';
      readonly turnId: string;
      readonly content: RemarkContent;
      readonly at?: number;
      /** The engine repeats it, and a turn has it once. */
      readonly isStanding?: boolean;
    }
  | { readonly type: 'approvalAsked'; readonly approval: Approval }
  | { readonly type: 'approvalResolved'; readonly id: string }
  /** A standing warning is about the set-up, and is told once. Any other is news each time. */
  | { readonly type: 'warning'; readonly text: string; readonly isStanding?: boolean };

type ItemNews =
  | { readonly decision: Decision }
  | { readonly input: string }
  | { readonly progress: string }
  | { readonly changes: readonly FileChange[] };

type RemarkContent = Pick<Item & { kind: 'notice' }, 'kind' | 'level' | 'text'> | PlanContent;
type PlanContent = Pick<Item & { kind: 'plan' }, 'kind' | 'steps' | 'explanation'>;

export const isRemark = ({ kind }: Item) => kind === 'plan' || kind === 'notice';

/** What keeps the choice at an approval beside its item. Input is not the command that it is typed into. */
export const decisionEvents = ({ itemId, subject }: Approval, decision: Reply): ThreadEvent[] =>
  itemId &&
  typeof decision === 'string' &&
  (subject.kind === 'patch' || (subject.kind === 'command' && !subject.isInput))
    ? [{ type: 'itemNews', itemId, decision }]
    : [];
