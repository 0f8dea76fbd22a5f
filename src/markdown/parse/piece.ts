// What the parser hands to the layout. A piece is small, complete and independent of the width.
import type { Diagram, Formula, Picture } from '../../terminal/drawing.ts';
import type { Markup } from './markup.ts';

/** Stands in prose for a slot. Like a marker it lies in plane 16, so outside text cannot hold it. */
export const SLOT = '\u{10fffc}';

/** Text that Markdown must not see: a formula, a picture's target, markup, or source that is shown as written. */
export interface Slot {
  readonly source: string;
  readonly formula?: Formula;
  /** A formula past the limit, which is shown as its source. */
  readonly oversized?: Formula;
  readonly picture?: Picture;
  /** What a citation or a directive shows in place of its source. */
  readonly markup?: Markup;
  /** The number of the footnote that it refers to. */
  readonly note?: number;
}

/** Inline Markdown with one `SLOT` for each of `slots`. */
export interface Prose {
  readonly text: string;
  readonly slots: readonly Slot[];
  /** What its labels stand for, filled in by `References`. A link without a target awaits its definition. */
  references?: { readonly links: ReadonlyMap<string, string | undefined>; readonly notes: ReadonlyMap<string, number> };
}

export type InlineStyle = 'strong' | 'em' | 'del' | 'kbd' | 'sub' | 'sup' | 'summary';

/** Prose as it is read. No text here is Markdown any more, but for a link's `written` label. */
export type Inline =
  | { readonly kind: 'text' | 'code'; readonly text: string }
  | { readonly kind: 'slot'; readonly slot: Slot }
  | { readonly kind: InlineStyle; readonly children: readonly Inline[] }
  | { readonly kind: 'url'; readonly href: string; readonly text: string }
  | {
      readonly kind: 'link' | 'image';
      readonly href: string;
      readonly written: string;
      readonly children: readonly Inline[];
    }
  | { readonly kind: 'awaited'; readonly label: string; readonly children: readonly Inline[] };

export interface ListItem {
  readonly kind: 'item';
  /** The columns before its marker and before its content, within the parent. */
  readonly offset: number;
  readonly indent: number;
  /** The number to show, the number as written, and the `.` or `)` after it. */
  readonly ordinal?: { readonly shown: number; readonly written: number; readonly suffix: string };
  readonly checked?: boolean;
  /** Makes it the text of a footnote, which `References` numbers. */
  readonly note?: { readonly label: string; number?: number };
}

export const ALERTS = ['Note', 'Tip', 'Important', 'Warning', 'Caution'] as const;
export type Alert = (typeof ALERTS)[number];

/** Pieces in the same quote or item share the same object. */
export type Container = ListItem | { readonly kind: 'quote'; readonly alert?: Alert };

export type Alignment = 'left' | 'centre' | 'right';

export interface Table {
  readonly alignments: readonly Alignment[];
  readonly head: readonly Prose[];
  /** The first rows, which alone decide the column widths. */
  readonly sample: readonly (readonly Prose[])[];
  /** Whether rows may follow the sample. */
  readonly long: boolean;
}

/** `continues` says that the next piece carries on the same source line. */
export type Block =
  | { readonly kind: 'prose'; readonly prose: Prose; readonly continues?: boolean }
  | { readonly kind: 'heading'; readonly prose: Prose; readonly level: number }
  | { readonly kind: 'code'; readonly text: string; readonly language?: string; readonly continues?: boolean }
  | { readonly kind: 'code-start'; readonly language: string }
  | { readonly kind: 'code-end'; readonly undrawn?: Pick<Diagram, 'language'> & { readonly reason: string } }
  | { readonly kind: 'diagram'; readonly diagram: Diagram }
  | { readonly kind: 'table-head'; readonly table: Table }
  | { readonly kind: 'table-row'; readonly table: Table; readonly cells: readonly Prose[] }
  | {
      readonly kind: 'definition';
      readonly label: string;
      readonly href: string;
      readonly title: string;
      readonly source: string;
    }
  | { readonly kind: 'alert-title'; readonly alert: Alert }
  | { readonly kind: 'rule' }
  | { readonly kind: 'empty-item' };

export interface Piece {
  readonly block: Block;
  readonly containers: readonly Container[];
  /** Whether a blank row goes before it. */
  readonly gap: boolean;
}

export function formulasOf(block: Block): Formula[] {
  return proseOf(block).flatMap(({ slots }) => slots.flatMap(({ formula }) => formula ?? []));
}

export function proseOf(block: Block): readonly Prose[] {
  if ('prose' in block) return [block.prose];
  if (block.kind === 'table-head') return block.table.head;
  return block.kind === 'table-row' ? block.cells : [];
}
